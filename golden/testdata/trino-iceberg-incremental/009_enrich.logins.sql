-- ==== enrich.logins ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_enriched_logins";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_enriched_logins"
COMMENT 'Built by idunify' AS
-- logins: every row, with the id of the row's leader.
SELECT
  source.*,
  ids_1.group_id AS "person_id"
FROM "web"."logins" AS source
LEFT JOIN (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, group_id
  FROM "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup" AS lookup (group_id, id, id_key_type, c4, c5, c6, c7, c8, c9, c10)
  WHERE id_key_type IN (1, 2)
) AS ids_1 ON ids_1.key_value = coalesce('01' || nullif(CAST(source."email" AS VARCHAR), ''), '02' || nullif(CAST(source."device" AS VARCHAR), ''))
WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_web"."idunify_tmp_script_marks" WHERE table_id = 1) AS BIGINT) OR source."time" IS NULL);
