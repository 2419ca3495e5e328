-- ==== guard_sizes ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_guard_sizes_1;

-- The largest group of person_id, against its limits.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_guard_sizes_1 AS
WITH
sizes AS (
  SELECT IF(key_type = 0, 'group values', 'group contacts') AS guard, group_size AS found, 0 AS let_through
  FROM cdp_unification_shop.idunify_tmp_script_person_id_histogram
  WHERE table_id = 0 AND key_type <= 0
  UNION ALL
  SELECT kind, 0, amount FROM cdp_unification_shop.idunify_state WHERE name = 'person_id' AND kind IN ('group values', 'group contacts')
  UNION ALL
  -- An earlier release had no such guard. It counted each key by itself, so the keys' largest counts are added up.
  SELECT IF(key_type = 0, 'group values', 'group contacts'), 0, sum(max(group_size)) OVER (PARTITION BY key_type = 0)
  FROM cdp_unification_shop.idunify_state
  WHERE name = 'person_id' AND kind = 'histogram' AND format_version < 3 AND table_id = 0 AND key_type IN (0, 2)
  GROUP BY key_type
)
SELECT
  CAST(guard AS VARCHAR) AS guard,
  CAST('person_id' AS VARCHAR) AS subject,
  CAST(max(found) AS BIGINT) AS found,
  CAST(greatest(IF(guard = 'group values', 1000, 30), 2 * max(let_through)) AS BIGINT) AS most,
  CAST(0 AS BIGINT) AS out_of,
  CAST(max(let_through) AS BIGINT) AS recorded
FROM sizes
GROUP BY guard;

-- A new schema must not bring back the people who are forgotten in another.
SELECT CAST(fail(message) AS VARCHAR)
FROM (
  SELECT 'people are forgotten in schema ' || lower(table_schema) || ', which may have the same sources. '
    || 'Use `idunify run --forgotten-from SCHEMA` once, or compile with --forgotten-from none.' AS message
  FROM information_schema.tables
  WHERE table_name IN ('idunify_forgotten', 'enriched_visits', 'enriched_logins', 'enriched_orders')
    AND lower(table_schema) <> 'cdp_unification_shop'
    AND (SELECT count(*) FROM cdp_unification_shop.idunify_state) = 0
  GROUP BY table_schema
  HAVING count(*) > 1 AND bool_or(lower(table_name) = 'idunify_forgotten')
) AS problems;

-- A guard stops a bad night before it is published.
SELECT CAST(fail(message) AS VARCHAR)
FROM (
  WITH
  findings AS (
    SELECT * FROM cdp_unification_shop.idunify_tmp_script_guard_sizes_1
  )
  SELECT array_join(array_agg(message ORDER BY message), chr(10)) || chr(10) || 'Nothing was published.' AS message
  FROM (
    SELECT subject || CASE guard
      WHEN 'group values' THEN ' has a group of ' || CAST(found AS VARCHAR) || ' key values'
      ELSE ' has a group of ' || CAST(found AS VARCHAR) || ' emails and phones'
    END || ', and the limit is ' || CAST(most AS VARCHAR) || '. `idunify run --dry-run` says more. If that is right, compile with '
      || '--max-group-size.' AS message
    FROM findings
    WHERE found > most
  ) AS tripped
  HAVING count(*) > 0
) AS problems;
