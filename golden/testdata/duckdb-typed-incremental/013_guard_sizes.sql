-- ==== guard_sizes ====

DROP TABLE IF EXISTS idunify_scratch.guard_sizes_1;

-- The largest group of person_id, against its limits.
CREATE TABLE idunify_scratch.guard_sizes_1 AS
WITH
sizes AS (
  SELECT IF(key_type = 0, 'group values', 'group contacts') AS guard, group_size AS found, 0 AS let_through
  FROM idunify_scratch.person_id_histogram
  WHERE table_id = 0 AND key_type <= 0
  UNION ALL
  SELECT kind, 0, amount FROM cdp_unification_web.idunify_state WHERE name = 'person_id' AND kind IN ('group values', 'group contacts')
  UNION ALL
  -- An earlier release had no such guard. It counted each key by itself, so the keys' largest counts are added up.
  SELECT IF(key_type = 0, 'group values', 'group contacts'), 0, sum(max(group_size)) OVER (PARTITION BY key_type = 0)
  FROM cdp_unification_web.idunify_state
  WHERE name = 'person_id' AND kind = 'histogram' AND format_version < 3 AND table_id = 0 AND key_type IN (0, 1)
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

-- A guard stops a bad night before it is published.
SELECT error(message)
FROM (
  WITH
  findings AS (
    SELECT * FROM idunify_scratch.guard_sizes_1
  )
  SELECT string_agg(message, chr(10) ORDER BY message) || chr(10) || 'Nothing was published.' AS message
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
