-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_enriched_logins;

-- logins: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_enriched_logins
COMMENT 'Built by idunify' AS
WITH
email_cells AS (
  SELECT DISTINCT source.email AS cell
  FROM shop.logins AS source
  WHERE source."time" <= CAST((SELECT logins_mark FROM cdp_unification_shop.idunify_tmp_script_parameters) AS BIGINT)
    OR source."time" IS NULL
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
),
person_id_lent AS (
  SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys WHERE lent_to IS NOT NULL
),
person_id_of_lent AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS key_value, lent_to AS group_id FROM person_id_lent
)
SELECT
  source.*,
  coalesce(person_id_found.group_id, person_id_loan.group_id) AS person_id
FROM shop.logins AS source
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
)
-- A row with no other key value takes the id that its best blocked value is lent to.
LEFT JOIN person_id_lent AS cookie_if_blocked_blocked
  ON cookie_if_blocked_blocked.id_key_type = 3 AND cookie_if_blocked_blocked.id = CAST(source.cookie AS VARCHAR)
LEFT JOIN person_id_of_lent AS person_id_loan ON person_id_loan.key_value = CASE
  WHEN CAST(source.cookie AS VARCHAR) <> ''
    AND cookie_if_blocked_blocked.id IS NOT NULL
  THEN '03' || CAST(source.cookie AS VARCHAR)
END
WHERE source."time" <= CAST((SELECT logins_mark FROM cdp_unification_shop.idunify_tmp_script_parameters) AS BIGINT)
  OR source."time" IS NULL;
