-- ==== person_id.result_key_stats ====

DROP TABLE IF EXISTS idunify_scratch.person_id_histogram;

-- How many groups seen in each table have how many values of each key. Table 0 is all tables, key 0 all keys, and key -1 emails and phones.
CREATE TABLE idunify_scratch.person_id_histogram AS
WITH
previous_members AS (
  SELECT canonical_id AS group_id, id_key_type AS follower_ns, id_source_table_ids AS follower_source_table_ids
  FROM idunify_scratch.person_id_previous_lookup
),
previous_groups AS (
  SELECT
    group_id,
    bit_or(CAST(list_sum(list_transform(follower_source_table_ids, lambda n: (1::BIGINT << (n - 1)))) AS BIGINT)) AS seen_in_tables,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS email_count,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS device_count
  FROM previous_members
  GROUP BY group_id
),
shapes AS (
  SELECT seen_in_tables, email_count, device_count, count(*) AS amount
  FROM idunify_scratch.person_id_groups
  GROUP BY seen_in_tables, email_count, device_count
  UNION ALL
  -- The touched groups, as they were, are taken from the last run's counts.
  SELECT seen_in_tables, email_count, device_count, -count(*)
  FROM previous_groups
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
  CROSS JOIN UNNEST(ARRAY[0] || list_filter(ARRAY[1], lambda n: (seen_in_tables & (1::BIGINT << (n - 1))) <> 0)) AS seen (table_id)
  CROSS JOIN UNNEST(ARRAY[-1, 0, 1, 2]) AS key_types (key_type)
  UNION ALL
  SELECT table_id, key_type, group_size, amount FROM cdp_unification_web.idunify_state WHERE kind = 'histogram' AND name = 'person_id'
)
SELECT table_id, key_type, group_size, CAST(sum(amount) AS BIGINT) AS amount
FROM sizes
WHERE group_size > 0
GROUP BY table_id, key_type, group_size
HAVING sum(amount) <> 0;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats;

-- The groups seen in each table, and how many values of each key they have.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats AS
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
    string_agg(CAST(group_size AS VARCHAR) || ':' || CAST(amount AS VARCHAR), ',' ORDER BY group_size) AS sizes
  FROM idunify_scratch.person_id_histogram
  GROUP BY table_id, key_type
)
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
  CAST(sum(IF(key_type = 1, amount, 0)) AS BIGINT) AS distinct_with_email,
  CAST(sum(IF(key_type = 2, amount, 0)) AS BIGINT) AS distinct_with_device,
  max(IF(key_type = 1, sizes, '')) AS histogram_email,
  max(IF(key_type = 2, sizes, '')) AS histogram_device,
  (SELECT clock FROM idunify_scratch.parameters) AS "time"
FROM table_names
LEFT JOIN by_key ON by_key.table_id = table_names.table_id
GROUP BY table_name;

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats IS 'Built by idunify';
