-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days;

-- Each table's rows by UTC day, and its newest mark.
CREATE TABLE cdp_unification_web.idunify_tmp_script_days AS
-- logins
SELECT
  1 AS table_id,
  (CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  CAST(NULL AS DECIMAL(38, 0)) AS checksum,
  CAST(min(source."time") AS VARCHAR) AS oldest,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM web.logins AS source
GROUP BY 2;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

-- The run's parameters, which are read once.
CREATE TABLE cdp_unification_web.idunify_tmp_script_parameters AS
WITH
marks AS (
  SELECT table_id, max_by(newest, utc_day) AS mark, min_by(oldest, utc_day) AS oldest_mark, true AS has_new_rows,
    false AS rereads_days, NULL AS reread_from, NULL AS reread_to
  FROM cdp_unification_web.idunify_tmp_script_days
  GROUP BY table_id
)
SELECT
  CAST(1735689600 AS BIGINT) AS clock,
  max(IF(table_id = 1, mark, NULL)) AS logins_mark,
  max(IF(table_id = 1, oldest_mark, NULL)) AS logins_oldest
FROM marks;
