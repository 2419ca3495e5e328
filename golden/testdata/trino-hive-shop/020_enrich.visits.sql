-- ==== enrich.visits ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_enriched_visits;

-- visits: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_visits
COMMENT 'Built by idunify' AS
WITH
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 3 THEN '03' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
  WHERE id_key_type IN (3)
)
SELECT
  source.*,
  person_id_found.group_id AS person_id
FROM cdp_unification_shop.idunify_tmp_script_visits_copy AS source
LEFT JOIN cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys AS cookie_blocked
  ON cookie_blocked.id_key_type = 3 AND cookie_blocked.id = CAST(source.cookie AS VARCHAR)
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = CASE
  WHEN CAST(source.cookie AS VARCHAR) <> ''
    AND cookie_blocked.id IS NULL
  THEN '03' || CAST(source.cookie AS VARCHAR)
END;
