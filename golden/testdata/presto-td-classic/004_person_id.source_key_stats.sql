-- ==== person_id.source_key_stats ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_source_key_stats_rows";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_source_key_stats_rows" AS
-- The distinct values of each key in each table, and the leaders that have a follower there.
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
  CAST(sum(IF(key_type = 1, amount, 0)) AS BIGINT) AS "distinct_email",
  CAST(sum(IF(key_type = 2, amount, 0)) AS BIGINT) AS "distinct_device",
  CAST(1735689600 AS BIGINT) AS "time"
FROM (VALUES (0, '*'), (1, 'logins')) AS names (table_id, table_name)
LEFT JOIN (
  SELECT table_id, key_type, amount
  FROM (
    SELECT CAST(substr(follower, 1, 2) AS INTEGER) AS key_type, tables_1, count(*) AS amount
    FROM "cdp_unification_web"."idunify_tmp_script_person_id_key_values"
    GROUP BY 1, tables_1
    UNION ALL
    SELECT 0, tables_1, count(*)
    FROM (
      SELECT bitwise_or_agg(tables_1) AS tables_1
      FROM (
        SELECT anchor AS leader, tables_1 FROM "cdp_unification_web"."idunify_tmp_script_person_id_key_values"
        UNION ALL
        SELECT follower, tables_1 FROM "cdp_unification_web"."idunify_tmp_script_person_id_bridges"
      )
      GROUP BY leader
    )
    GROUP BY tables_1
  )
  CROSS JOIN UNNEST(ARRAY[0] || filter(ARRAY[1], n -> bitwise_and(tables_1, bitwise_left_shift(BIGINT '1', n - 1)) <> 0)) AS seen (table_id)
) AS counts ON counts.table_id = names.table_id
GROUP BY table_name;
