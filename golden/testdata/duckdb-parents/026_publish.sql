-- ==== publish ====

BEGIN TRANSACTION;

DROP TABLE IF EXISTS cdp_unification_web.idunify_state;

ALTER TABLE cdp_unification_web.idunify_tmp_script_state RENAME TO idunify_state;

INSERT INTO cdp_unification_web.device_id_source_key_stats (
  from_table, total_distinct, distinct_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_device_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.device_id_graph;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_device_id_graph RENAME TO device_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.device_id_lookup;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_device_id_lookup RENAME TO device_id_lookup;

INSERT INTO cdp_unification_web.device_id_result_key_stats (
  from_table, total_distinct, distinct_with_device, histogram_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_device_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.device_id_keys;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_device_id_keys RENAME TO device_id_keys;

DROP TABLE IF EXISTS cdp_unification_web.device_id_tables;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_device_id_tables RENAME TO device_id_tables;

INSERT INTO cdp_unification_web.person_id_source_key_stats (
  from_table, total_distinct, distinct_email, distinct_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.person_id_graph;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_graph RENAME TO person_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.person_id_lookup;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_lookup RENAME TO person_id_lookup;

INSERT INTO cdp_unification_web.person_id_result_key_stats (
  from_table, total_distinct, distinct_with_email, distinct_with_device, histogram_email,
  histogram_device, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_web.person_id_keys;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_keys RENAME TO person_id_keys;

DROP TABLE IF EXISTS cdp_unification_web.person_id_tables;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_person_id_tables RENAME TO person_id_tables;

DROP TABLE IF EXISTS cdp_unification_web.enriched_logins;

ALTER TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins RENAME TO enriched_logins;

INSERT INTO cdp_unification_web.device_id_changes (
  previous_id, new_id, kind, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_device_id_changes;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_changes;

INSERT INTO cdp_unification_web.person_id_changes (
  previous_id, new_id, kind, "time"
)
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_changes;

COMMIT;

DROP TABLE IF EXISTS idunify_scratch.days;

DROP TABLE IF EXISTS idunify_scratch.logins_copy;

DROP TABLE IF EXISTS idunify_scratch.days_read;

DROP TABLE IF EXISTS idunify_scratch.device_id_key_values;

DROP TABLE IF EXISTS idunify_scratch.device_id_loop_0;

DROP TABLE IF EXISTS idunify_scratch.device_id_histogram;

DROP TABLE IF EXISTS idunify_scratch.person_id_key_values;

DROP TABLE IF EXISTS idunify_scratch.person_id_loop_0;

DROP TABLE IF EXISTS idunify_scratch.person_id_histogram;

DROP TABLE IF EXISTS idunify_scratch.guard_sizes_1;

DROP TABLE IF EXISTS idunify_scratch.guard_sizes_2;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_1;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_2;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_3;

DROP TABLE IF EXISTS idunify_scratch.parameters;
