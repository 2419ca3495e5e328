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
INSERT INTO cdp_unification_web.person_id_source_key_stats (
  from_table, total_distinct, distinct_email, distinct_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats
WHERE (SELECT count(*) FROM cdp_unification_web.person_id_source_key_stats)
  = (SELECT max(amount) FROM cdp_unification_web.idunify_tmp_commit WHERE kind = 'rows before' AND name = 'person_id_source_key_stats');

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.person_id_graph;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_graph RENAME TO cdp_unification_web.person_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.person_id_lookup;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_lookup RENAME TO cdp_unification_web.person_id_lookup;

-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
INSERT INTO cdp_unification_web.person_id_result_key_stats (
  from_table, total_distinct, distinct_with_email, distinct_with_device, histogram_email,
  histogram_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats
WHERE (SELECT count(*) FROM cdp_unification_web.person_id_result_key_stats)
  = (SELECT max(amount) FROM cdp_unification_web.idunify_tmp_commit WHERE kind = 'rows before' AND name = 'person_id_result_key_stats');

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.person_id_keys;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_keys RENAME TO cdp_unification_web.person_id_keys;

DROP TABLE IF EXISTS cdp_unification_web.person_id_tables;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_tables RENAME TO cdp_unification_web.person_id_tables;

DROP TABLE IF EXISTS cdp_unification_web.enriched_logins;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins RENAME TO cdp_unification_web.enriched_logins;

-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
INSERT INTO cdp_unification_web.person_id_changes (
  previous_id, new_id, kind, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
WHERE (SELECT count(*) FROM cdp_unification_web.person_id_changes)
  = (SELECT max(amount) FROM cdp_unification_web.idunify_tmp_commit WHERE kind = 'rows before' AND name = 'person_id_changes');

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_changes;

DROP TABLE IF EXISTS cdp_unification_web.idunify_state;

ALTER TABLE cdp_unification_web.idunify_tmp_commit RENAME TO cdp_unification_web.idunify_state;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_copy;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_key_values;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_loop_0;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_histogram;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_sizes_1;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_losses_1;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_losses_2;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;
