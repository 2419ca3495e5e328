-- ==== person_id.result_key_stats ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_histogram;

-- How many groups seen in each table have how many values of each key. Table 0 is all tables, key 0 all keys, and key -1 emails and phones.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_histogram AS
WITH
shapes AS (
  SELECT seen_in_tables, email_count, device_count, count(*) AS amount
  FROM cdp_unification_web.idunify_tmp_script_person_id_groups
  GROUP BY seen_in_tables, email_count, device_count
),
sizes AS (
  SELECT
    table_id,
    key_type,
    CASE key_type
      WHEN 1 THEN email_count
      WHEN 2 THEN device_count
      WHEN -1 THEN email_count
      ELSE email_count + device_count
    END AS group_size,
    amount
  FROM shapes
  CROSS JOIN UNNEST(ARRAY[0] || filter(ARRAY[1], n -> bitwise_and(seen_in_tables, bitwise_left_shift(BIGINT '1', n - 1)) <> 0)) AS seen (table_id)
  CROSS JOIN UNNEST(ARRAY[-1, 0, 1, 2]) AS key_types (key_type)
)
SELECT table_id, key_type, group_size, CAST(sum(amount) AS BIGINT) AS amount
FROM sizes
WHERE group_size > 0
GROUP BY table_id, key_type, group_size
HAVING sum(amount) <> 0;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

-- The groups seen in each table, and how many values of each key they have.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats
COMMENT 'Built by idunify' AS
WITH
table_names (table_id, table_name) AS (
  VALUES
    (0, '*'),
    (1, 'logins')
),
by_key AS (
  SELECT
    table_id,
    key_type,
    sum(amount) AS amount,
    array_join(array_agg(CAST(group_size AS VARCHAR) || ':' || CAST(amount AS VARCHAR) ORDER BY group_size), ',') AS sizes
  FROM cdp_unification_web.idunify_tmp_script_person_id_histogram
  GROUP BY table_id, key_type
)
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
  CAST(sum(IF(key_type = 1, amount, 0)) AS BIGINT) AS distinct_with_email,
  CAST(sum(IF(key_type = 2, amount, 0)) AS BIGINT) AS distinct_with_device,
  max(IF(key_type = 1, sizes, '')) AS histogram_email,
  max(IF(key_type = 2, sizes, '')) AS histogram_device,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM table_names
LEFT JOIN by_key ON by_key.table_id = table_names.table_id
GROUP BY table_name;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_groups;
