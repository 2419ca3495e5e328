-- ==== days_read ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days_read;

-- The rows that were really read, by UTC day, for the next run to compare with.
CREATE TABLE cdp_unification_web.idunify_tmp_script_days_read AS
-- logins
SELECT
  1 AS table_id,
  (CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400 AS utc_day,
  count(*) AS row_count,
  sum(CAST(from_big_endian_64(xxhash64(to_utf8(array_join(ARRAY[
    CAST(source.device AS VARCHAR),
    CAST(source.email AS VARCHAR),
    CAST(source."time" AS VARCHAR)
  ], chr(31), chr(30))))) AS DECIMAL(38, 0))) AS checksum
FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
GROUP BY 2;
