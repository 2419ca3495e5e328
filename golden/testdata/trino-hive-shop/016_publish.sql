-- ==== publish ====

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_state" RENAME TO "cdp_unification_shop"."idunify_tmp_commit";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_blocked_keys";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_blocked_keys" RENAME TO "cdp_unification_shop"."person_id_blocked_keys";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_source_key_stats";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_source_key_stats" RENAME TO "cdp_unification_shop"."person_id_source_key_stats";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_graph";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_graph" RENAME TO "cdp_unification_shop"."person_id_graph";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_lookup";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_lookup" RENAME TO "cdp_unification_shop"."person_id_lookup";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_keys";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_keys" RENAME TO "cdp_unification_shop"."person_id_keys";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_tables";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_tables" RENAME TO "cdp_unification_shop"."person_id_tables";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_changes";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_changes" RENAME TO "cdp_unification_shop"."person_id_changes";

DROP TABLE IF EXISTS "cdp_unification_shop"."person_id_result_key_stats";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_result_key_stats" RENAME TO "cdp_unification_shop"."person_id_result_key_stats";

DROP TABLE IF EXISTS "cdp_unification_shop"."enriched_visits";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_enriched_visits" RENAME TO "cdp_unification_shop"."enriched_visits";

DROP TABLE IF EXISTS "cdp_unification_shop"."enriched_logins";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_enriched_logins" RENAME TO "cdp_unification_shop"."enriched_logins";

DROP TABLE IF EXISTS "cdp_unification_shop"."enriched_orders";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_enriched_orders" RENAME TO "cdp_unification_shop"."enriched_orders";

DROP TABLE IF EXISTS "cdp_unification_shop"."people";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_script_new_people" RENAME TO "cdp_unification_shop"."people";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_state";

ALTER TABLE "cdp_unification_shop"."idunify_tmp_commit" RENAME TO "cdp_unification_shop"."idunify_state";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_source_columns";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_clock";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_days";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_marks";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_neighbours";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_links";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_key_values";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_bridges";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_source_key_stats_rows";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_roots";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_groups";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_changes";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_changes_rows";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_histogram";

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_result_key_stats_rows";
