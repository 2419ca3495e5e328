-- ==== publish ====

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_state" RENAME TO "cdp_unification_web"."idunify_tmp_commit";

CREATE OR REPLACE TABLE "cdp_unification_web"."person_id_graph"
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(follower_id, 64)']) AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_graph";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_graph";

CREATE OR REPLACE TABLE "cdp_unification_web"."person_id_lookup"
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(id, 64)']) AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup";

CREATE OR REPLACE TABLE "cdp_unification_web"."person_id_changes"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_changes";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_changes";

CREATE OR REPLACE TABLE "cdp_unification_web"."person_id_result_key_stats"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats";

CREATE OR REPLACE TABLE "cdp_unification_web"."enriched_logins"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_enriched_logins";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_enriched_logins";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_state";

ALTER TABLE "cdp_unification_web"."idunify_tmp_commit" RENAME TO "cdp_unification_web"."idunify_state";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_source_columns";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_days";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_marks";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_links";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_touched";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_key_values";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_bridges";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_roots";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_previous_groups";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_graph";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_groups";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_lookup";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_histogram";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_result_key_stats_rows";
