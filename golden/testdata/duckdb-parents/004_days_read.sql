-- ==== days_read ====

DROP TABLE IF EXISTS idunify_scratch.days_read;

-- The rows that were really read, by UTC day, for the next run to compare with.
CREATE TABLE idunify_scratch.days_read AS
-- logins
SELECT
  1 AS table_id,
  (CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) // 86400 AS utc_day,
  count(*) AS row_count,
  CAST(sum(hash(hash(
    source.device,
    source.email,
    source."time"
  ))) AS DECIMAL(38, 0)) AS checksum
FROM idunify_scratch.logins_copy AS source
GROUP BY 2;
