-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS "idunify_scratch"."days";

CREATE TABLE "idunify_scratch"."days" AS
-- logins: its rows by UTC day, and its newest time.
SELECT
  1 AS table_id,
  ((CAST(source."time" AS BIGINT)) - IF((CAST(source."time" AS BIGINT)) < 0, 86399, 0)) // 86400 AS utc_day,
  count(*) AS row_count,
  count(CASE WHEN source."time" IS NULL THEN 1 END) AS old_rows,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM "web"."logins" AS source
GROUP BY 2;

DROP TABLE IF EXISTS "idunify_scratch"."marks";

CREATE TABLE "idunify_scratch"."marks" AS
-- Each table's new mark, and how its rows up to the previous mark compare with the previous count.
SELECT
  table_id,
  coalesce(max_by(newest, utc_day), max(previous_mark)) AS mark,
  count(newest) > 0 AND coalesce(sum(row_count - old_rows) > 0, true) AS has_new_rows,
  coalesce(bool_or(old_rows > counted), false) AS has_late_rows,
  coalesce(bool_or(coalesce(old_rows, 0) < counted), false) AS has_lost_rows
FROM (
  SELECT table_id, utc_day, max(newest) AS newest, max(previous_mark) AS previous_mark,
    sum(row_count) AS row_count, sum(old_rows) AS old_rows, sum(counted) AS counted
  FROM (
    SELECT table_id, utc_day, newest, CAST(NULL AS VARCHAR) AS previous_mark, row_count, old_rows, CAST(NULL AS BIGINT) AS counted
    FROM "idunify_scratch"."days"
  )
  GROUP BY table_id, utc_day
)
GROUP BY table_id;
