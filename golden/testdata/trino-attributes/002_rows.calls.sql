-- ==== rows.calls ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_calls_copy;

-- calls is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE cdp_unification_web.idunify_tmp_script_calls_copy AS
SELECT source.*
FROM web.calls AS source;
