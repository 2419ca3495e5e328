-- ==== enrich.visits ====

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_new_enriched_visits";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_new_enriched_visits"
COMMENT 'Built by idunify' AS
-- visits: every row, with the id of the row's leader.
SELECT
  source.*,
  ids_1.group_id AS "person_id"
FROM "shop"."visits" AS source
LEFT JOIN (SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS excluded FROM "cdp_unification_shop"."idunify_tmp_script_new_person_id_blocked_keys") AS list_1 ON list_1.excluded = '03' || CAST(source."cookie" AS VARCHAR)
LEFT JOIN (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS key_value, group_id
  FROM "cdp_unification_shop"."idunify_tmp_script_new_person_id_lookup" AS lookup (group_id, id, id_key_type, c4, c5, c6, c7, c8, c9, c10)
  WHERE id_key_type IN (3)
) AS ids_1 ON ids_1.key_value = CASE WHEN CAST(source."cookie" AS VARCHAR) <> '' AND list_1.excluded IS NULL THEN '03' || CAST(source."cookie" AS VARCHAR) END
WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_shop"."idunify_tmp_script_marks" WHERE table_id = 1) AS BIGINT) OR source."time" IS NULL);
