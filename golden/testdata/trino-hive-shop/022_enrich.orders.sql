-- ==== enrich.orders ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_enriched_orders;

-- orders: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_orders
COMMENT 'Built by idunify' AS
WITH
email_cells AS (
  SELECT DISTINCT source.email AS cell
  FROM cdp_unification_shop.idunify_tmp_script_orders_copy AS source
),
email_texts AS (
  SELECT cell, lower(trim(CAST(source.cell AS VARCHAR), U&' \0009\000D\000A')) AS cell_text FROM email_cells AS source
),
email_values AS (
  SELECT
    cell,
    CASE
      WHEN cell_text NOT IN ('', 'noreply@shop.example')
        AND regexp_like(cell_text, '^[^@ ]+@[^@ ]+$')
      THEN '02' || cell_text
    END AS key_value
  FROM email_texts
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
  WHERE id_key_type IN (1, 2)
)
SELECT
  source.*,
  person_id_found.group_id AS person_id
FROM cdp_unification_shop.idunify_tmp_script_orders_copy AS source
LEFT JOIN email_values AS email_read ON email_read.cell = source.email
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  '01' || nullif(CAST(source.member_no AS VARCHAR), ''),
  email_read.key_value
);
