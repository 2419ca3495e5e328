-- ==== fresh_rows.logins ====

DROP TABLE IF EXISTS idunify_scratch.logins_fresh_rows;

-- logins: the rows that the published tables lack.
CREATE TABLE idunify_scratch.logins_fresh_rows AS
WITH
fresh AS (
  SELECT * FROM idunify_scratch.main."source of logins" AS source
  WHERE source."time" > CAST((SELECT logins_mark FROM idunify_scratch.previous_marks) AS BIGINT)
    AND source."time" <= CAST((SELECT logins_mark FROM idunify_scratch.parameters) AS BIGINT)
  UNION ALL
  -- A day whose rows are not those that the last run read is read again. The bounds let the engine skip other days' files.
  SELECT * FROM idunify_scratch.main."source of logins" AS source
  WHERE coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
      IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1)
    AND source."time" <= CAST((SELECT logins_mark FROM idunify_scratch.previous_marks) AS BIGINT)
    AND source."time" BETWEEN CAST((SELECT logins_reread_from FROM idunify_scratch.parameters) AS BIGINT)
      AND CAST((SELECT logins_reread_to FROM idunify_scratch.parameters) AS BIGINT)
  UNION ALL
  -- Rows without a mark count as a day of their own.
  SELECT * FROM idunify_scratch.main."source of logins" AS source
  WHERE source."time" IS NULL AND -999999999999999 IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1)
)
SELECT source."time", source.email, source.device, source.score
FROM fresh AS source;
