-- ==== publish ====

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_state" RENAME TO "cdp_unification_web"."idunify_tmp_commit";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_source_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats" RENAME TO "cdp_unification_web"."person_id_source_key_stats";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_graph";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_graph" RENAME TO "cdp_unification_web"."person_id_graph";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_lookup";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup" RENAME TO "cdp_unification_web"."person_id_lookup";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_keys";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_keys" RENAME TO "cdp_unification_web"."person_id_keys";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_tables";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_tables" RENAME TO "cdp_unification_web"."person_id_tables";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_changes";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_changes" RENAME TO "cdp_unification_web"."person_id_changes";

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_result_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" RENAME TO "cdp_unification_web"."person_id_result_key_stats";

DROP TABLE IF EXISTS "cdp_unification_web"."enriched_logins";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_enriched_logins" RENAME TO "cdp_unification_web"."enriched_logins";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_state";

ALTER TABLE "cdp_unification_web"."idunify_tmp_commit" RENAME TO "cdp_unification_web"."idunify_state";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_source_columns";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_days";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_marks";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_links";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_key_values";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_bridges";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_first_links";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_source_key_stats_rows";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_roots";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_groups";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_histogram";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_result_key_stats_rows";
