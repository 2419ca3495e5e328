-- ==== fresh_rows.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_fresh_rows;

-- logins: the rows that the published tables lack.
CREATE TABLE cdp_unification_web.idunify_tmp_script_logins_fresh_rows AS
WITH
fresh AS (
  SELECT * FROM web.logins AS source
  WHERE source."time" > CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_previous_marks) AS BIGINT)
    AND source."time" <= CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_parameters) AS BIGINT)
)
SELECT source.*
FROM fresh AS source;
