-- ==== history ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_changes";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_changes"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."person_id_changes";

INSERT INTO "cdp_unification_web"."idunify_tmp_script_new_person_id_changes" ("previous_id", "new_id", "kind", "time")
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."person_id_result_key_stats";

INSERT INTO "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" ("from_table", "total_distinct", "distinct_with_email", "distinct_with_device", "histogram_email", "histogram_device", "time")
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_result_key_stats_rows";
