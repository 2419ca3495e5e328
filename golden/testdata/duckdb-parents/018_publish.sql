-- ==== publish ====

BEGIN TRANSACTION;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_state";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_state" RENAME TO "idunify_state";

COMMENT ON TABLE "cdp_unification_web"."idunify_state" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_source_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_source_key_stats" RENAME TO "device_id_source_key_stats";

COMMENT ON TABLE "cdp_unification_web"."device_id_source_key_stats" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_graph";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_graph" RENAME TO "device_id_graph";

COMMENT ON TABLE "cdp_unification_web"."device_id_graph" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_lookup";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_lookup" RENAME TO "device_id_lookup";

COMMENT ON TABLE "cdp_unification_web"."device_id_lookup" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_keys";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_keys" RENAME TO "device_id_keys";

COMMENT ON TABLE "cdp_unification_web"."device_id_keys" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_tables";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_tables" RENAME TO "device_id_tables";

COMMENT ON TABLE "cdp_unification_web"."device_id_tables" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_changes";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_changes" RENAME TO "device_id_changes";

COMMENT ON TABLE "cdp_unification_web"."device_id_changes" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."device_id_result_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_device_id_result_key_stats" RENAME TO "device_id_result_key_stats";

COMMENT ON TABLE "cdp_unification_web"."device_id_result_key_stats" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_source_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats" RENAME TO "person_id_source_key_stats";

COMMENT ON TABLE "cdp_unification_web"."person_id_source_key_stats" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_graph";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_graph" RENAME TO "person_id_graph";

COMMENT ON TABLE "cdp_unification_web"."person_id_graph" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_lookup";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup" RENAME TO "person_id_lookup";

COMMENT ON TABLE "cdp_unification_web"."person_id_lookup" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_keys";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_keys" RENAME TO "person_id_keys";

COMMENT ON TABLE "cdp_unification_web"."person_id_keys" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_tables";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_tables" RENAME TO "person_id_tables";

COMMENT ON TABLE "cdp_unification_web"."person_id_tables" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_changes";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_changes" RENAME TO "person_id_changes";

COMMENT ON TABLE "cdp_unification_web"."person_id_changes" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."person_id_result_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" RENAME TO "person_id_result_key_stats";

COMMENT ON TABLE "cdp_unification_web"."person_id_result_key_stats" IS 'Built by idunify';

DROP TABLE IF EXISTS "cdp_unification_web"."enriched_logins";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_enriched_logins" RENAME TO "enriched_logins";

COMMENT ON TABLE "cdp_unification_web"."enriched_logins" IS 'Built by idunify';

COMMIT;

DROP TABLE IF EXISTS "idunify_scratch"."source_columns";

DROP TABLE IF EXISTS "idunify_scratch"."days";

DROP TABLE IF EXISTS "idunify_scratch"."marks";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_links";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_key_values";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_bridges";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_source_key_stats_rows";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_roots";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_groups";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_changes";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_changes_rows";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_histogram";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_result_key_stats_rows";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_links";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_key_values";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_bridges";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_source_key_stats_rows";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_roots";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_groups";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_changes";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_changes_rows";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_histogram";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_result_key_stats_rows";
