-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

-- logins: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins AS
WITH
device_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_device_id_lookup
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup
)
SELECT
  source.*,
  device_id_found.group_id AS device_id,
  person_id_found.group_id AS person_id
FROM idunify_scratch.logins_copy AS source
LEFT JOIN device_id_of_values AS device_id_found ON device_id_found.key_value = '01' || nullif(CAST(source.device AS VARCHAR), '')
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  '01' || nullif(CAST(source.email AS VARCHAR), ''),
  '02' || nullif(CAST(source.device AS VARCHAR), '')
);

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins IS 'Built by idunify';
