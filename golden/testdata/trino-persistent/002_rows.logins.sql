-- ==== rows.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_copy;

-- logins is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE cdp_unification_web.idunify_tmp_script_logins_copy AS
SELECT source.*
FROM web.logins AS source;
