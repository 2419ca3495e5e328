-- ==== days_read ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_days_read;

-- The rows that were really read, by UTC day, for the next run to compare with.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_days_read AS
-- visits
SELECT
  1 AS table_id,
  (CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  sum(CAST(from_big_endian_64(xxhash64(to_utf8(array_join(ARRAY[
    CAST(source.cookie AS VARCHAR),
    CAST(source.page AS VARCHAR),
    CAST(source."time" AS VARCHAR)
  ], chr(31), chr(30))))) AS DECIMAL(38, 0))) AS checksum
FROM cdp_unification_shop.idunify_tmp_script_visits_copy AS source
GROUP BY 2
UNION ALL
-- logins
SELECT
  2 AS table_id,
  (CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  sum(CAST(from_big_endian_64(xxhash64(to_utf8(array_join(ARRAY[
    CAST(source.cookie AS VARCHAR),
    CAST(source.email AS VARCHAR),
    CAST(source."time" AS VARCHAR)
  ], chr(31), chr(30))))) AS DECIMAL(38, 0))) AS checksum
FROM cdp_unification_shop.idunify_tmp_script_logins_copy AS source
GROUP BY 2
UNION ALL
-- orders
SELECT
  3 AS table_id,
  (CAST(source.ordered_at AS BIGINT) - IF(CAST(source.ordered_at AS BIGINT) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  sum(CAST(from_big_endian_64(xxhash64(to_utf8(array_join(ARRAY[
    CAST(source.email AS VARCHAR),
    CAST(source.member_no AS VARCHAR),
    CAST(source.name AS VARCHAR),
    CAST(source.ordered_at AS VARCHAR),
    CAST(source.total AS VARCHAR)
  ], chr(31), chr(30))))) AS DECIMAL(38, 0))) AS checksum
FROM cdp_unification_shop.idunify_tmp_script_orders_copy AS source
GROUP BY 2;
