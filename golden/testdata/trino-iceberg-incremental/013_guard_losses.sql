-- ==== guard_losses ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_losses_1;

-- The previous values of person_id that change, against their limit.
CREATE TABLE cdp_unification_web.idunify_tmp_script_guard_losses_1 AS
WITH
previous_histogram AS (
  SELECT table_id, key_type, group_size, amount FROM cdp_unification_web.idunify_state WHERE kind = 'histogram' AND name = 'person_id'
),
previous (ids) AS (
  SELECT CAST(coalesce(sum(amount), 0) AS BIGINT) FROM previous_histogram WHERE table_id = 0 AND key_type = 0
),
changed AS (
  SELECT count(DISTINCT previous_id) AS ids FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes WHERE kind <> 'removed'
)
SELECT
  CAST('changed ids' AS VARCHAR) AS guard,
  CAST('person_id' AS VARCHAR) AS subject,
  changed.ids AS found,
  greatest(1000, CAST(floor(previous.ids * 20 / 100e0) AS BIGINT)) AS most,
  previous.ids AS out_of,
  CAST(0 AS BIGINT) AS recorded
FROM changed
CROSS JOIN previous;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_guard_losses_2;

-- The rows that each table has lost, against their limit.
CREATE TABLE cdp_unification_web.idunify_tmp_script_guard_losses_2 AS
WITH
counts AS (
  SELECT 'logins' AS subject, 'now' AS measure, CAST(sum(row_count) AS BIGINT) AS amount
  FROM cdp_unification_web.idunify_tmp_script_days AS source
  WHERE table_id = 1
  UNION ALL
  SELECT 'logins' AS subject, 'expired' AS measure, count(*) AS amount
  FROM cdp_unification_web.enriched_logins AS source
  WHERE source."time" < CAST((SELECT logins_oldest FROM cdp_unification_web.idunify_tmp_script_parameters) AS BIGINT)
  UNION ALL
  SELECT name, 'before', amount FROM cdp_unification_web.idunify_state WHERE kind = 'source rows' AND name IN ('logins')
),
measures AS (
  SELECT
    subject,
    CAST(coalesce(sum(IF(measure = 'now', amount, NULL)), 0) AS BIGINT) AS rows_now,
    coalesce(max(IF(measure = 'before', amount, NULL)), max(IF(measure = 'enriched', amount, NULL)), 0) AS rows_before,
    coalesce(max(IF(measure = 'expired', amount, NULL)), 0) AS expired,
    max(IF(measure = 'enriched', amount, NULL)) AS enriched
  FROM counts
  GROUP BY subject
),
-- Enriched rows from before a table's oldest mark have expired. Rows that its `where` hides are taken to expire at the same rate.
losses AS (
  SELECT *, CAST(round(expired * coalesce(rows_before * 1e0 / nullif(enriched, 0), 1)) AS BIGINT) AS rows_expired FROM measures
)
SELECT
  CAST('source rows' AS VARCHAR) AS guard,
  CAST(subject AS VARCHAR) AS subject,
  rows_before - rows_now AS found,
  -- A table may lose a tenth of its rows or 100, and besides up to a half from its oldest end, but never all.
  IF(rows_now = 0, 0, greatest(100, CAST(floor(rows_before * 10 / 100e0) AS BIGINT)) + IF(2 * rows_expired > rows_before, 0, rows_expired)) AS most,
  rows_before AS out_of,
  rows_now AS recorded
FROM losses;

-- A guard stops a bad night before it is published.
SELECT CAST(fail(message) AS VARCHAR)
FROM (
  WITH
  findings AS (
    SELECT * FROM cdp_unification_web.idunify_tmp_script_guard_losses_1
    UNION ALL
    SELECT * FROM cdp_unification_web.idunify_tmp_script_guard_losses_2
  )
  SELECT array_join(array_agg(message ORDER BY message), chr(10)) || chr(10) || 'Nothing was published.' AS message
  FROM (
    SELECT subject || CASE guard
      WHEN 'source rows' THEN ' has lost ' || CAST(found AS VARCHAR) || ' of its ' || CAST(out_of AS VARCHAR) || ' rows'
      ELSE ' would change ' || CAST(found AS VARCHAR) || ' of its ' || CAST(out_of AS VARCHAR) || ' values'
    END || ', and the limit is ' || CAST(most AS VARCHAR) || '. `idunify run --dry-run` says more. If that is right, compile with '
      || IF(guard = 'source rows', '--max-source-drop.', '--max-changed.') AS message
    FROM findings
    WHERE found > most
  ) AS tripped
  HAVING count(*) > 0
) AS problems;
