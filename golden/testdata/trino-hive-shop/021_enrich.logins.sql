-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_enriched_logins;

-- logins: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_logins
COMMENT 'Built by idunify' AS
WITH
email_cells AS (
  SELECT DISTINCT source.email AS cell
  FROM cdp_unification_shop.idunify_tmp_script_logins_copy AS source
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
  SELECT CASE id_key_type WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
  WHERE id_key_type IN (2, 3)
)
SELECT
  source.*,
  person_id_found.group_id AS person_id
FROM cdp_unification_shop.idunify_tmp_script_logins_copy AS source
LEFT JOIN email_values AS email_read ON email_read.cell = source.email
LEFT JOIN cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys AS cookie_blocked
  ON cookie_blocked.id_key_type = 3 AND cookie_blocked.id = CAST(source.cookie AS VARCHAR)
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  email_read.key_value,
  CASE
    WHEN CAST(source.cookie AS VARCHAR) <> ''
      AND cookie_blocked.id IS NULL
    THEN '03' || CAST(source.cookie AS VARCHAR)
  END
);
