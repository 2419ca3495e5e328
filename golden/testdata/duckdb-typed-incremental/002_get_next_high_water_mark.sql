-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS idunify_scratch.days;

-- Each table's rows by UTC day, and its newest mark.
CREATE TABLE idunify_scratch.days AS
-- logins
SELECT
  1 AS table_id,
  (source."time" - IF(source."time" < 0, 86399, 0)) // 86400 AS utc_day,
  count(*) AS row_count,
  count(*) FILTER (
    WHERE source."time" <= CAST((SELECT logins_mark FROM idunify_scratch.previous_marks) AS BIGINT)
      OR source."time" IS NULL
  ) AS old_rows,
  CAST(min(source."time") AS VARCHAR) AS oldest,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM idunify_scratch.main."source of logins" AS source
GROUP BY 2;

DROP TABLE IF EXISTS idunify_scratch.reread_days;

-- The days that have gained or lost rows, which are read again.
CREATE TABLE idunify_scratch.reread_days AS
WITH
previous_days AS (
  SELECT table_id, utc_day, amount AS row_count FROM cdp_unification_web.idunify_state WHERE kind = 'day'
),
both_counts AS (
  SELECT table_id, utc_day, oldest, newest, row_count, old_rows, 0 AS previous_rows FROM idunify_scratch.days
  UNION ALL
  SELECT table_id, utc_day, NULL, NULL, 0, 0, row_count FROM previous_days
),
-- How many rows each day has gained at or below the previous mark, and how many it has above it.
compared_days AS (
  SELECT table_id, utc_day, max(oldest) AS oldest, max(newest) AS newest,
    sum(row_count - old_rows) AS new_rows, sum(old_rows - previous_rows) AS gained_rows
  FROM both_counts
  GROUP BY table_id, utc_day
)
SELECT table_id, coalesce(utc_day, -999999999999999) AS utc_day
FROM compared_days
WHERE gained_rows <> 0;

DROP TABLE IF EXISTS idunify_scratch.parameters;

-- The run's parameters, which are read once.
CREATE TABLE idunify_scratch.parameters AS
WITH
marks AS (
  WITH
  previous_days AS (
    SELECT table_id, utc_day, amount AS row_count FROM cdp_unification_web.idunify_state WHERE kind = 'day'
  ),
  both_counts AS (
    SELECT table_id, utc_day, oldest, newest, row_count, old_rows, 0 AS previous_rows FROM idunify_scratch.days
    UNION ALL
    SELECT table_id, utc_day, NULL, NULL, 0, 0, row_count FROM previous_days
  ),
  -- How many rows each day has gained at or below the previous mark, and how many it has above it.
  compared_days AS (
    SELECT table_id, utc_day, max(oldest) AS oldest, max(newest) AS newest,
      sum(row_count - old_rows) AS new_rows, sum(old_rows - previous_rows) AS gained_rows
    FROM both_counts
    GROUP BY table_id, utc_day
  )
  SELECT
    table_id,
    max_by(newest, utc_day) FILTER (WHERE newest IS NOT NULL) AS mark,
    bool_or(new_rows > 0) AS has_new_rows,
    bool_or(gained_rows <> 0) AS rereads_days,
    min_by(oldest, utc_day) FILTER (WHERE gained_rows <> 0 AND oldest IS NOT NULL) AS reread_from,
    max_by(newest, utc_day) FILTER (WHERE gained_rows <> 0 AND newest IS NOT NULL) AS reread_to
  FROM compared_days
  GROUP BY table_id
)
SELECT
  CAST(1735689600 AS BIGINT) AS clock,
  -- A script can't tell whether a master table's columns have changed, so it builds all of its rows.
  true AS rebuild,
  max(IF(table_id = 1, mark, NULL)) AS logins_mark,
  max(IF(table_id = 1, reread_from, NULL)) AS logins_reread_from,
  max(IF(table_id = 1, reread_to, NULL)) AS logins_reread_to
FROM marks;
