-- ==== enrich.calls ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_calls;

-- calls: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_enriched_calls
COMMENT 'Built by idunify' AS
WITH
phone_cells AS (
  SELECT DISTINCT source.phone AS cell
  FROM cdp_unification_web.idunify_tmp_script_calls_copy AS source
),
phone_texts AS (
  SELECT cell, regexp_replace(CAST(source.cell AS VARCHAR), '[^0-9]+', '') AS cell_text FROM phone_cells AS source
),
phone_values AS (
  SELECT
    cell,
    '01' || nullif(cell_text, '') AS key_value
  FROM phone_texts
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup
),
device_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_device_id_lookup
)
SELECT
  source.*,
  person_id_found.group_id AS person_id,
  device_id_found.group_id AS device_id
FROM cdp_unification_web.idunify_tmp_script_calls_copy AS source
LEFT JOIN phone_values AS phone_read ON phone_read.cell = source.phone
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  phone_read.key_value,
  '02' || nullif(CAST(source.device AS VARCHAR), '')
)
LEFT JOIN device_id_of_values AS device_id_found ON device_id_found.key_value = '01' || nullif(CAST(source.device AS VARCHAR), '');
