-- ==== device_id.source_key_stats ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_source_key_stats;

-- The distinct values of each key in each table, and the leaders that have a follower there.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_device_id_source_key_stats
COMMENT 'Built by idunify' AS
WITH
table_names (table_id, table_name) AS (
  VALUES
    (0, '*'),
    (1, 'calls')
),
loop_0_leaders AS (
  SELECT anchor AS leader, seen_in_tables FROM cdp_unification_web.idunify_tmp_script_device_id_key_values
  UNION ALL
  SELECT follower, seen_in_tables FROM cdp_unification_web.idunify_tmp_script_device_id_loop_0
),
distinct_leaders AS (
  SELECT bitwise_or_agg(seen_in_tables) AS seen_in_tables FROM loop_0_leaders GROUP BY leader
),
-- Key 0 stands for the leaders.
counts AS (
  SELECT CAST(substr(follower, 1, 2) AS INTEGER) AS key_type, seen_in_tables, count(*) AS amount
  FROM cdp_unification_web.idunify_tmp_script_device_id_key_values
  GROUP BY 1, seen_in_tables
  UNION ALL
  SELECT 0, seen_in_tables, count(*) FROM distinct_leaders GROUP BY seen_in_tables
),
by_table AS (
  SELECT table_id, key_type, amount
  FROM counts
  CROSS JOIN UNNEST(ARRAY[0] || filter(ARRAY[1], n -> bitwise_and(seen_in_tables, bitwise_left_shift(BIGINT '1', n - 1)) <> 0)) AS seen (table_id)
)
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
  CAST(sum(IF(key_type = 1, amount, 0)) AS BIGINT) AS distinct_device,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM table_names
LEFT JOIN by_table ON by_table.table_id = table_names.table_id
GROUP BY table_name;
