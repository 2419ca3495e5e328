-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS idunify_scratch.days;

-- Each table's rows by UTC day, and its newest mark.
CREATE TABLE idunify_scratch.days AS
-- logins
SELECT
  1 AS table_id,
  (source."time" - IF(source."time" < 0, 86399, 0)) // 86400 AS utc_day,
  IF(source."time" > CAST((SELECT logins_mark FROM idunify_scratch.previous_marks) AS BIGINT), 1, 0) AS is_new,
  count(*) AS row_count,
  CAST(sum(hash(hash(
    source.device,
    source.email,
    source.score,
    source."time"
  ))) AS DECIMAL(38, 0)) AS checksum,
  CAST(min(source."time") AS VARCHAR) AS oldest,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM idunify_scratch.main."source of logins" AS source
GROUP BY 2, 3;

DROP TABLE IF EXISTS idunify_scratch.reread_days;

-- The days whose rows have changed, which are read again.
CREATE TABLE idunify_scratch.reread_days AS
WITH
previous_days AS (
  SELECT table_id, utc_day, amount AS row_count, CAST(detail AS DECIMAL(38, 0)) AS checksum
  FROM cdp_unification_web.idunify_state
  WHERE kind = 'day'
),
both_counts AS (
  SELECT table_id, utc_day, is_new, oldest, newest, row_count, checksum FROM idunify_scratch.days
  UNION ALL
  SELECT table_id, utc_day, 0, NULL, NULL, -row_count, -checksum FROM previous_days
),
-- A day differs if its rows up to the previous mark have another count or checksum than those that were read.
compared_days AS (
  SELECT
    table_id,
    utc_day,
    min_by(oldest, is_new) FILTER (WHERE oldest IS NOT NULL) AS oldest,
    max_by(newest, is_new) FILTER (WHERE newest IS NOT NULL) AS newest,
    max(is_new) = 1 AS has_new_rows,
    sum(IF(is_new = 0, row_count, 0)) <> 0 OR sum(IF(is_new = 0, checksum, 0)) <> 0 AS differs
  FROM both_counts
  GROUP BY table_id, utc_day
)
SELECT table_id, coalesce(utc_day, -999999999999999) AS utc_day
FROM compared_days
WHERE differs;

DROP TABLE IF EXISTS idunify_scratch.parameters;

-- The run's parameters, which are read once.
CREATE TABLE idunify_scratch.parameters AS
WITH
marks AS (
  WITH
  previous_days AS (
    SELECT table_id, utc_day, amount AS row_count, CAST(detail AS DECIMAL(38, 0)) AS checksum
    FROM cdp_unification_web.idunify_state
    WHERE kind = 'day'
  ),
  both_counts AS (
    SELECT table_id, utc_day, is_new, oldest, newest, row_count, checksum FROM idunify_scratch.days
    UNION ALL
    SELECT table_id, utc_day, 0, NULL, NULL, -row_count, -checksum FROM previous_days
  ),
  -- A day differs if its rows up to the previous mark have another count or checksum than those that were read.
  compared_days AS (
    SELECT
      table_id,
      utc_day,
      min_by(oldest, is_new) FILTER (WHERE oldest IS NOT NULL) AS oldest,
      max_by(newest, is_new) FILTER (WHERE newest IS NOT NULL) AS newest,
      max(is_new) = 1 AS has_new_rows,
      sum(IF(is_new = 0, row_count, 0)) <> 0 OR sum(IF(is_new = 0, checksum, 0)) <> 0 AS differs
    FROM both_counts
    GROUP BY table_id, utc_day
  )
  SELECT
    table_id,
    max_by(newest, utc_day) FILTER (WHERE newest IS NOT NULL) AS mark,
    min_by(oldest, utc_day) FILTER (WHERE oldest IS NOT NULL) AS oldest_mark,
    bool_or(has_new_rows) AS has_new_rows,
    bool_or(differs) AS rereads_days,
    min_by(oldest, utc_day) FILTER (WHERE differs AND oldest IS NOT NULL) AS reread_from,
    max_by(newest, utc_day) FILTER (WHERE differs AND newest IS NOT NULL) AS reread_to
  FROM compared_days
  GROUP BY table_id
)
SELECT
  CAST(1735689600 AS BIGINT) AS clock,
  -- A script can't tell whether a master table's columns have changed, so it builds all of its rows.
  true AS rebuild,
  max(IF(table_id = 1, mark, NULL)) AS logins_mark,
  max(IF(table_id = 1, oldest_mark, NULL)) AS logins_oldest,
  max(IF(table_id = 1, reread_from, NULL)) AS logins_reread_from,
  max(IF(table_id = 1, reread_to, NULL)) AS logins_reread_to
FROM marks;
