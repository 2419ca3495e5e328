-- ==== history ====

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."person_id_source_key_stats"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_source_key_stats_rows" WHERE false;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."person_id_source_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats" ADD COLUMN IF NOT EXISTS "distinct_email" BIGINT;

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats" ADD COLUMN IF NOT EXISTS "distinct_device" BIGINT;

INSERT INTO "cdp_unification_web"."idunify_tmp_script_new_person_id_source_key_stats" ("from_table", "total_distinct", "distinct_email", "distinct_device", "time")
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_source_key_stats_rows";

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."person_id_graph"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_graph" WHERE false;

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."person_id_lookup"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup" WHERE false;

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."person_id_keys"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_keys" WHERE false;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_changes" AS
-- How the previous run's ids relate to this run's.
SELECT
  previous_id,
  new_id,
  CAST(CASE WHEN new_id IS NULL THEN 'removed' WHEN successors > 1 THEN 'split' WHEN predecessors > 1 THEN 'merge' ELSE 'rename' END AS VARCHAR) AS kind,
  CAST(1735689600 AS BIGINT) AS "time"
FROM (
  SELECT
    previous_id,
    new_id,
    count(new_id) OVER (PARTITION BY previous_id) AS successors,
    count(*) OVER (PARTITION BY new_id) AS predecessors
  FROM (
    SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
    FROM (
      SELECT CASE lower(key_name) WHEN 'email' THEN '01' WHEN 'device' THEN '02' END || id AS key_value, group_id
      FROM (
        SELECT follower_id AS id, follower_ns AS id_key_type, min_by(group_id, leader_id) AS group_id
        FROM "cdp_unification_web"."person_id_graph" AS graph
        JOIN "cdp_unification_web"."person_id_lookup" AS leaders (group_id, id, id_key_type, c4, c5, c6, c7, c8, c9, c10)
          ON leaders.id = graph.leader_id AND leaders.id_key_type = graph.leader_ns
        GROUP BY follower_id, follower_ns
      ) AS lookup
      JOIN "cdp_unification_web"."person_id_keys" AS names ON names.key_type = lookup.id_key_type
    ) AS earlier
    LEFT JOIN (
      SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, group_id
      FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup" AS lookup (group_id, id, id_key_type, c4, c5, c6, c7, c8, c9, c10)
    ) AS later ON later.key_value = earlier.key_value
  )
)
WHERE new_id <> previous_id OR successors = 0;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows" AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_changes";

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."person_id_changes"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows" WHERE false;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_changes";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_changes"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."person_id_changes";

INSERT INTO "cdp_unification_web"."idunify_tmp_script_new_person_id_changes" ("previous_id", "new_id", "kind", "time")
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows";

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."person_id_result_key_stats"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_result_key_stats_rows" WHERE false;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats"
COMMENT 'Built by idunify' AS
SELECT * FROM "cdp_unification_web"."person_id_result_key_stats";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" ADD COLUMN IF NOT EXISTS "distinct_with_email" BIGINT;

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" ADD COLUMN IF NOT EXISTS "distinct_with_device" BIGINT;

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" ADD COLUMN IF NOT EXISTS "histogram_email" VARCHAR;

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" ADD COLUMN IF NOT EXISTS "histogram_device" VARCHAR;

INSERT INTO "cdp_unification_web"."idunify_tmp_script_new_person_id_result_key_stats" ("from_table", "total_distinct", "distinct_with_email", "distinct_with_device", "histogram_email", "histogram_device", "time")
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_result_key_stats_rows";
