-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days;

-- Each table's rows by UTC day, and its newest time.
CREATE TABLE cdp_unification_web.idunify_tmp_script_days AS
-- logins
SELECT
  1 AS table_id,
  (CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  count(*) FILTER (
    WHERE source."time" <= CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_previous_marks) AS BIGINT)
      OR source."time" IS NULL
  ) AS old_rows,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM web.logins AS source
GROUP BY 2;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_marks;

-- Each table's new mark, and how its rows have changed.
CREATE TABLE cdp_unification_web.idunify_tmp_script_marks AS
WITH
previous_days AS (
  SELECT table_id, utc_day, amount AS row_count FROM cdp_unification_web.idunify_state WHERE kind = 'day'
),
both_counts AS (
  SELECT table_id, utc_day, newest, row_count, old_rows, 0 AS previous_rows FROM cdp_unification_web.idunify_tmp_script_days
  UNION ALL
  SELECT table_id, utc_day, NULL, 0, 0, row_count FROM previous_days
),
-- How many rows each day has gained at or below the previous mark, and how many it has above it.
compared_days AS (
  SELECT table_id, utc_day, max(newest) AS newest, sum(row_count - old_rows) AS new_rows, sum(old_rows - previous_rows) AS gained_rows
  FROM both_counts
  GROUP BY table_id, utc_day
)
SELECT
  table_id,
  max_by(newest, utc_day) AS mark,
  bool_or(new_rows > 0) AS has_new_rows,
  bool_or(gained_rows > 0) AS has_late_rows,
  bool_or(gained_rows < 0) AS has_lost_rows
FROM compared_days
GROUP BY table_id;

-- Deleted rows call for a full run.
WITH
problems AS (
  SELECT 'table ' || CAST(table_id AS VARCHAR) || ' has deleted rows. Run the full script.' AS message
  FROM cdp_unification_web.idunify_tmp_script_marks
  WHERE has_lost_rows
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_late_days;

-- The days that have late rows, which are read again.
CREATE TABLE cdp_unification_web.idunify_tmp_script_late_days AS
WITH
previous_days AS (
  SELECT table_id, utc_day, amount AS row_count FROM cdp_unification_web.idunify_state WHERE kind = 'day'
),
both_counts AS (
  SELECT table_id, utc_day, newest, row_count, old_rows, 0 AS previous_rows FROM cdp_unification_web.idunify_tmp_script_days
  UNION ALL
  SELECT table_id, utc_day, NULL, 0, 0, row_count FROM previous_days
),
-- How many rows each day has gained at or below the previous mark, and how many it has above it.
compared_days AS (
  SELECT table_id, utc_day, max(newest) AS newest, sum(row_count - old_rows) AS new_rows, sum(old_rows - previous_rows) AS gained_rows
  FROM both_counts
  GROUP BY table_id, utc_day
)
SELECT table_id, coalesce(utc_day, -999999999999999) AS utc_day
FROM compared_days
WHERE gained_rows > 0;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

-- The run's parameters, which are read once.
CREATE TABLE cdp_unification_web.idunify_tmp_script_parameters AS
SELECT
  CAST(1735689600 AS BIGINT) AS clock,
  max(IF(table_id = 1, mark, NULL)) AS logins_mark
FROM cdp_unification_web.idunify_tmp_script_marks;
