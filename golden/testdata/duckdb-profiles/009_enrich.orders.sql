-- ==== enrich.orders ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_enriched_orders;

-- orders: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS
WITH
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
)
SELECT
  source."time",
  source.email,
  source.status,
  source.total,
  source.consent,
  person_id_found.group_id AS person_id
FROM idunify_scratch.main."source of orders" AS source
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = '01' || nullif(source.email, '');

COMMENT ON TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_orders IS 'Built by idunify';
