-- ==== rows.contacts ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_contacts_copy;

-- contacts is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE cdp_unification_web.idunify_tmp_script_contacts_copy AS
SELECT source.*
FROM crm.sales.contacts AS source;
