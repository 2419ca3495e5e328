-- ==== person_id.result_key_stats ====

DROP TABLE IF EXISTS "idunify_scratch"."person_id_histogram";

CREATE TABLE "idunify_scratch"."person_id_histogram" AS
-- How many groups seen in each table have how many values of each key. Table 0 is all tables, and key 0 all keys.
SELECT table_id, key_type, group_size, CAST(sum(amount) AS BIGINT) AS amount
FROM (
  SELECT
    table_id,
    key_type,
    CASE key_type WHEN 1 THEN values_1 WHEN 2 THEN values_2 ELSE values_1 + values_2 END AS group_size,
    amount
  FROM (
    SELECT tables_1, values_1, values_2, count(*) AS amount
    FROM "idunify_scratch"."person_id_groups"
    GROUP BY tables_1, values_1, values_2
  )
  CROSS JOIN UNNEST(ARRAY[0] || list_filter(ARRAY[1], lambda n: (tables_1 & (1::BIGINT << (n - 1))) <> 0)) AS seen (table_id)
  CROSS JOIN UNNEST(ARRAY[0, 1, 2]) AS key_types (key_type)
)
WHERE group_size > 0
GROUP BY table_id, key_type, group_size
HAVING sum(amount) <> 0;

DROP TABLE IF EXISTS "idunify_scratch"."person_id_result_key_stats_rows";

CREATE TABLE "idunify_scratch"."person_id_result_key_stats_rows" AS
-- The groups seen in each table, and how many values of each key they have.
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
  CAST(sum(IF(key_type = 1, amount, 0)) AS BIGINT) AS "distinct_with_email",
  CAST(sum(IF(key_type = 2, amount, 0)) AS BIGINT) AS "distinct_with_device",
  max(IF(key_type = 1, sizes, '')) AS "histogram_email",
  max(IF(key_type = 2, sizes, '')) AS "histogram_device",
  CAST(1735689600 AS BIGINT) AS "time"
FROM (VALUES (0, '*'), (1, 'logins')) AS names (table_id, table_name)
LEFT JOIN (
  SELECT
    table_id,
    key_type,
    sum(amount) AS amount,
    string_agg(CAST(group_size AS VARCHAR) || ':' || CAST(amount AS VARCHAR), ',' ORDER BY group_size) AS sizes
  FROM "idunify_scratch"."person_id_histogram"
  GROUP BY table_id, key_type
) AS counts ON counts.table_id = names.table_id
GROUP BY table_name;
