-- ==== master_tables.people ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_people;

-- One row for each person_id.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_people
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
-- The touched groups, or all groups if the table is rebuilt.
due_ids AS (
  SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_groups
  UNION
  SELECT canonical_id FROM patched_person_id_lookup WHERE (SELECT rebuild FROM cdp_unification_web.idunify_tmp_script_parameters)
),
logins_rows AS (
  SELECT "time", email, device FROM cdp_unification_web.enriched_logins AS source
  UNION ALL
  SELECT "time", email, device FROM cdp_unification_web.idunify_tmp_script_new_enriched_logins AS source
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM patched_person_id_lookup
),
-- logins: earlier rows may hold stale ids, so each row's is looked up again.
logins_current AS (
  SELECT
    source."time",
    source.email,
    source.device,
    person_id_found.group_id AS person_id
  FROM logins_rows AS source
  LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
    '01' || nullif(CAST(source.email AS VARCHAR), ''),
    '02' || nullif(CAST(source.device AS VARCHAR), '')
  )
),
-- email: its candidates.
email_candidates AS (
  SELECT source.person_id AS group_id, source.email AS candidate, source."time" AS by_time
  FROM logins_current AS source
  WHERE source.person_id IS NOT NULL
    AND source.email IS NOT NULL
),
-- A key's cell is in many rows, so only its best row of each source is ranked.
email_once AS (
  SELECT group_id, candidate, max(by_time) AS by_time
  FROM email_candidates
  GROUP BY group_id, candidate
),
email_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY by_time DESC NULLS LAST, CAST(candidate AS VARCHAR)
    ) AS place
  FROM email_once
),
email_picks AS (
  SELECT group_id, candidate AS email FROM email_ranked WHERE place = 1
)
SELECT
  ids.group_id AS person_id,
  email_picked.email,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM due_ids AS ids
LEFT JOIN email_picks AS email_picked ON email_picked.group_id = ids.group_id;
