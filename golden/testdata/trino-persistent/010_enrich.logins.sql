-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

-- logins: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins
COMMENT 'Built by idunify' AS
WITH
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, persistent_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup
)
SELECT
  source.*,
  person_id_found.group_id AS person_id
FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  '01' || nullif(CAST(source.email AS VARCHAR), ''),
  array_min(filter(ARRAY['02' || nullif(CAST(source.device AS VARCHAR), ''),
    '02' || nullif(CAST(source.old_device AS VARCHAR), '')], item -> item IS NOT NULL))
);
