-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

-- logins: its fresh rows and those whose id may have changed, with the id of the row's leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins AS
WITH
moved_person_id AS (
  SELECT previous_id AS group_id FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
),
logins_rows AS (
  SELECT "time", email, device, score FROM cdp_unification_web.enriched_logins AS source
  WHERE NOT coalesce(coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
      IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1), false)
    AND source.person_id IN (SELECT group_id FROM moved_person_id)
  UNION ALL
  SELECT "time", email, device, score FROM idunify_scratch.logins_fresh_rows AS source
),
email_cells AS (
  SELECT DISTINCT source.email AS cell
  FROM logins_rows AS source
),
email_texts AS (
  SELECT cell, lower(trim(source.cell, E' \t\r\n')) AS cell_text FROM email_cells AS source
),
email_values AS (
  SELECT
    cell,
    CASE
      WHEN cell_text <> ''
        AND regexp_matches(cell_text, '^[^@ ]+@[^@ ]+$')
      THEN '01' || cell_text
    END AS key_value
  FROM email_texts
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM idunify_scratch.person_id_lookup
)
SELECT
  source."time",
  source.email,
  source.device,
  source.score,
  person_id_found.group_id AS person_id
FROM logins_rows AS source
LEFT JOIN email_values AS email_read ON email_read.cell = source.email
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  email_read.key_value,
  '02' || nullif(source.device, '')
);

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins IS 'Built by idunify';

DROP TABLE IF EXISTS idunify_scratch.logins_fresh_rows;
