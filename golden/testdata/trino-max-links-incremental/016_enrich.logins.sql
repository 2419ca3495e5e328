-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

-- logins: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins
COMMENT 'Built by idunify' AS
WITH
patched_person_id_lookup AS (
  SELECT published.*
  FROM cdp_unification_web.person_id_lookup AS published
  LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_touched_ids AS stale
    ON stale.group_id = published.canonical_id
  WHERE stale.group_id IS NULL
  UNION ALL
  SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_lookup
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM patched_person_id_lookup
)
SELECT
  source.*,
  person_id_found.group_id AS person_id
FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
LEFT JOIN cdp_unification_web.idunify_tmp_script_new_person_id_blocked_keys AS device_blocked
  ON device_blocked.id_key_type = 2 AND device_blocked.id = CAST(source.device AS VARCHAR)
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  '01' || nullif(CAST(source.email AS VARCHAR), ''),
  CASE
    WHEN CAST(source.device AS VARCHAR) <> ''
      AND device_blocked.id IS NULL
    THEN '02' || CAST(source.device AS VARCHAR)
  END
)
WHERE source."time" <= CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_parameters) AS BIGINT)
  OR source."time" IS NULL;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_copy;
