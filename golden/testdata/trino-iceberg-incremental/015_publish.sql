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

-- Swaps the stale rows for the fresh ones in one step. The fresh rows count as stale too, so a second time changes nothing.
MERGE INTO cdp_unification_web.person_id_graph AS published
USING (
  WITH
  stale AS (
    SELECT id, id_key_type FROM cdp_unification_web.idunify_tmp_script_person_id_previous_lookup
    UNION
    SELECT fresh.follower_id, fresh.follower_ns FROM cdp_unification_web.idunify_tmp_script_person_id_graph AS fresh
  )
  SELECT NULL AS idunify_stale_id, NULL AS idunify_stale_id_key_type, * FROM cdp_unification_web.idunify_tmp_script_person_id_graph
  UNION ALL
  SELECT *, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL FROM stale
) AS swapped ON swapped.idunify_stale_id = published.follower_id
  AND swapped.idunify_stale_id_key_type = published.follower_ns
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND swapped.idunify_stale_id IS NULL THEN INSERT (
  follower_id, follower_ns, leader_id, leader_ns, follower_first_seen_at,
  follower_last_seen_at, follower_source_table_ids, follower_last_processed_at, "time"
) VALUES (
  swapped.follower_id,
  swapped.follower_ns,
  swapped.leader_id,
  swapped.leader_ns,
  swapped.follower_first_seen_at,
  swapped.follower_last_seen_at,
  swapped.follower_source_table_ids,
  swapped.follower_last_processed_at,
  swapped."time"
);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_graph;

-- Swaps the stale rows for the fresh ones in one step. The fresh rows count as stale too, so a second time changes nothing.
MERGE INTO cdp_unification_web.person_id_lookup AS published
USING (
  WITH
  stale AS (
    SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_touched_ids
    UNION
    SELECT fresh.persistent_id FROM cdp_unification_web.idunify_tmp_script_person_id_lookup AS fresh
  )
  SELECT NULL AS idunify_stale_group_id, * FROM cdp_unification_web.idunify_tmp_script_person_id_lookup
  UNION ALL
  SELECT *, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL FROM stale
) AS swapped ON swapped.idunify_stale_group_id = published.persistent_id
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND swapped.idunify_stale_group_id IS NULL THEN INSERT (
  persistent_id, id, id_key_type, persistent_id_first_seen_at, persistent_id_last_seen_at,
  id_first_seen_at, id_last_seen_at, id_source_table_ids, id_last_processed_at, "time"
) VALUES (
  swapped.persistent_id,
  swapped.id,
  swapped.id_key_type,
  swapped.persistent_id_first_seen_at,
  swapped.persistent_id_last_seen_at,
  swapped.id_first_seen_at,
  swapped.id_last_seen_at,
  swapped.id_source_table_ids,
  swapped.id_last_processed_at,
  swapped."time"
);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_lookup;

DROP TABLE IF EXISTS cdp_unification_web.idunify_state;

ALTER TABLE cdp_unification_web.idunify_tmp_commit RENAME TO cdp_unification_web.idunify_state;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_previous_marks;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_touched_ids;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_previous_lookup;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_lookup;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_histogram;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_sizes_1;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_losses_1;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_losses_2;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_reread_days;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

ALTER TABLE cdp_unification_web.person_id_changes EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.person_id_result_key_stats EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.enriched_logins EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.person_id_graph EXECUTE expire_snapshots(retention_threshold => '604800s');

ALTER TABLE cdp_unification_web.person_id_lookup EXECUTE expire_snapshots(retention_threshold => '604800s');
