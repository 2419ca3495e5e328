-- ==== publish ====

INSERT INTO cdp_unification_web.idunify_tmp_script_parameters
SELECT * FROM cdp_unification_web.idunify_tmp_script_parameters;

-- An INSERT must add to a table.
WITH
problems AS (
  SELECT 'an INSERT replaces the rows of a table here. Set insert_existing_partitions_behavior to APPEND, or use `idunify run`.' AS message
  FROM cdp_unification_web.idunify_tmp_script_parameters
  HAVING count(*) < 2
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

-- The commit. If the script stops after it, `idunify run` makes the remaining moves.
ALTER TABLE cdp_unification_web.idunify_tmp_script_state RENAME TO cdp_unification_web.idunify_tmp_commit;

CREATE OR REPLACE TABLE cdp_unification_web.person_id_graph
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(follower_id, 64)']) AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_graph;

CREATE OR REPLACE TABLE cdp_unification_web.person_id_lookup
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(id, 64)']) AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_lookup;

-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
-- Of two merges at once, one fails, whereas two inserts would both go through.
MERGE INTO cdp_unification_web.person_id_changes AS published
USING (
  SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
  WHERE (SELECT count(*) FROM cdp_unification_web.person_id_changes)
    = (SELECT max(amount) FROM cdp_unification_web.idunify_tmp_commit WHERE kind = 'rows before' AND name = 'person_id_changes')
) AS fresh ON false
WHEN NOT MATCHED THEN INSERT (
  previous_id, new_id, kind, "time"
) VALUES (
  fresh.previous_id,
  fresh.new_id,
  fresh.kind,
  fresh."time"
);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_changes;

-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
-- Of two merges at once, one fails, whereas two inserts would both go through.
MERGE INTO cdp_unification_web.person_id_result_key_stats AS published
USING (
  SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats
  WHERE (SELECT count(*) FROM cdp_unification_web.person_id_result_key_stats)
    = (SELECT max(amount) FROM cdp_unification_web.idunify_tmp_commit WHERE kind = 'rows before' AND name = 'person_id_result_key_stats')
) AS fresh ON false
WHEN NOT MATCHED THEN INSERT (
  from_table, total_distinct, distinct_with_email, distinct_with_device, histogram_email,
  histogram_device, "time"
) VALUES (
  fresh.from_table,
  fresh.total_distinct,
  fresh.distinct_with_email,
  fresh.distinct_with_device,
  fresh.histogram_email,
  fresh.histogram_device,
  fresh."time"
);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

CREATE OR REPLACE TABLE cdp_unification_web.enriched_logins
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_enriched_logins;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

DROP TABLE IF EXISTS cdp_unification_web.idunify_state;

ALTER TABLE cdp_unification_web.idunify_tmp_commit RENAME TO cdp_unification_web.idunify_state;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_previous_marks;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_touched;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_lookup;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_previous_groups;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_histogram;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_marks;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_late_days;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

ALTER TABLE cdp_unification_web.person_id_graph EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.person_id_lookup EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.person_id_changes EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.person_id_result_key_stats EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.enriched_logins EXECUTE expire_snapshots(retention_threshold => '604800s');
