-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_days";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_days" AS
-- visits: its rows by UTC day, and its newest time.
SELECT
  1 AS table_id,
  ((CAST(source."time" AS BIGINT)) - IF((CAST(source."time" AS BIGINT)) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  count(CASE WHEN source."time" IS NULL THEN 1 END) AS old_rows,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM "shop"."visits" AS source
GROUP BY 2
UNION ALL
-- logins: its rows by UTC day, and its newest time.
SELECT
  2 AS table_id,
  ((CAST(source."time" AS BIGINT)) - IF((CAST(source."time" AS BIGINT)) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  count(CASE WHEN source."time" IS NULL THEN 1 END) AS old_rows,
  CAST(max(source."time") AS VARCHAR) AS newest
FROM "shop"."logins" AS source
GROUP BY 2
UNION ALL
-- orders: its rows by UTC day, and its newest time.
SELECT
  3 AS table_id,
  ((CAST(source."ordered_at" AS BIGINT)) - IF((CAST(source."ordered_at" AS BIGINT)) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  count(CASE WHEN source."ordered_at" IS NULL THEN 1 END) AS old_rows,
  CAST(max(source."ordered_at") AS VARCHAR) AS newest
FROM "shop"."orders" AS source
GROUP BY 2;

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_marks";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_marks" AS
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
    FROM "cdp_unification_shop"."idunify_tmp_script_days"
  )
  GROUP BY table_id, utc_day
)
GROUP BY table_id;
