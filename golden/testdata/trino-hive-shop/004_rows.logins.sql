-- ==== rows.logins ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_logins_copy;

-- logins is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_logins_copy AS
SELECT source.*
FROM shop.logins AS source
WHERE source."time" <= CAST((SELECT logins_mark FROM cdp_unification_shop.idunify_tmp_script_parameters) AS BIGINT)
  OR source."time" IS NULL;
