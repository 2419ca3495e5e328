-- ==== fresh_rows.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_fresh_rows;

-- logins: the rows that the published tables lack.
CREATE TABLE cdp_unification_web.idunify_tmp_script_logins_fresh_rows AS
WITH
fresh AS (
  SELECT * FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
  WHERE source."time" > CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_previous_marks) AS BIGINT)
    AND source."time" <= CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_parameters) AS BIGINT)
  UNION ALL
  -- A day whose rows are not those that the last run read is read again. The bounds let the engine skip other days' files.
  SELECT * FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
  WHERE coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
      IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1)
    AND source."time" <= CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_previous_marks) AS BIGINT)
    AND source."time" BETWEEN CAST((SELECT logins_reread_from FROM cdp_unification_web.idunify_tmp_script_parameters) AS BIGINT)
      AND CAST((SELECT logins_reread_to FROM cdp_unification_web.idunify_tmp_script_parameters) AS BIGINT)
  UNION ALL
  -- Rows without a mark count as a day of their own.
  SELECT * FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
  WHERE source."time" IS NULL AND -999999999999999 IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1)
)
SELECT source.*
FROM fresh AS source;
