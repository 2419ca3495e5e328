-- ==== publish ====

BEGIN TRANSACTION;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_state;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_state RENAME TO idunify_state;

INSERT INTO cdp_unification_shop.person_id_source_key_stats (
  from_table, total_distinct, distinct_email, "time"
)
SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_source_key_stats;

DROP TABLE IF EXISTS cdp_unification_shop.person_id_graph;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_graph RENAME TO person_id_graph;

DROP TABLE IF EXISTS cdp_unification_shop.person_id_lookup;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_lookup RENAME TO person_id_lookup;

INSERT INTO cdp_unification_shop.person_id_result_key_stats (
  from_table, total_distinct, distinct_with_email, histogram_email, "time"
)
SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_result_key_stats;

DROP TABLE IF EXISTS cdp_unification_shop.person_id_keys;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_keys RENAME TO person_id_keys;

DROP TABLE IF EXISTS cdp_unification_shop.person_id_tables;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_tables RENAME TO person_id_tables;

DROP TABLE IF EXISTS cdp_unification_shop.enriched_orders;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_orders RENAME TO enriched_orders;

DROP TABLE IF EXISTS cdp_unification_shop.people;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_people RENAME TO people;

DROP TABLE IF EXISTS cdp_unification_shop.people_removed;

ALTER TABLE cdp_unification_shop.idunify_tmp_script_new_people_removed RENAME TO people_removed;

INSERT INTO cdp_unification_shop.person_id_changes (
  previous_id, new_id, kind, "time"
)
SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_changes;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_changes;

COMMIT;

DROP TABLE IF EXISTS idunify_scratch.person_id_key_values;

DROP TABLE IF EXISTS idunify_scratch.person_id_loop_0;

DROP TABLE IF EXISTS idunify_scratch.person_id_groups;

DROP TABLE IF EXISTS idunify_scratch.person_id_histogram;

DROP TABLE IF EXISTS idunify_scratch.guard_sizes_1;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_1;

DROP TABLE IF EXISTS idunify_scratch.guard_losses_2;

DROP TABLE IF EXISTS idunify_scratch.parameters;
