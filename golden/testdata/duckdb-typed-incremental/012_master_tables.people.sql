-- ==== master_tables.people ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_people;

-- One row for each person_id.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_people AS
WITH
patched_person_id_lookup AS (
  SELECT published.*
  FROM cdp_unification_web.person_id_lookup AS published
  LEFT JOIN idunify_scratch.person_id_touched_ids AS stale
    ON stale.group_id = published.canonical_id
  WHERE stale.group_id IS NULL
  UNION ALL
  SELECT * FROM idunify_scratch.person_id_lookup
),
-- The touched groups, or all groups if the table is rebuilt.
due_ids AS (
  SELECT group_id FROM idunify_scratch.person_id_groups
  UNION
  SELECT canonical_id FROM patched_person_id_lookup WHERE (SELECT rebuild FROM idunify_scratch.parameters)
),
moved_person_id AS (
  SELECT previous_id AS group_id FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
),
-- logins: the earlier rows that stay, and this run's.
logins_rows AS (
  SELECT "time", email, device, score, person_id FROM cdp_unification_web.enriched_logins AS source
  WHERE ((SELECT rebuild FROM idunify_scratch.parameters)
      OR source.person_id IN (SELECT group_id FROM idunify_scratch.person_id_groups))
    AND NOT coalesce(coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
      IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1), false)
    AND coalesce(source.person_id, '') NOT IN (SELECT group_id FROM moved_person_id)
  UNION ALL
  SELECT "time", email, device, score, person_id FROM cdp_unification_web.idunify_tmp_script_new_enriched_logins AS source
),
-- email: its candidates.
email_candidates AS (
  SELECT source.person_id AS group_id, source.email AS candidate, source."time" AS by_time
  FROM logins_rows AS source
  WHERE source.person_id IS NOT NULL
    AND source.email IS NOT NULL
),
-- A key's cell is in many rows, so only its best row of each source is ranked.
email_once AS (
  SELECT group_id, candidate, max(by_time) AS by_time
  FROM email_candidates
  GROUP BY group_id, candidate
),
email_picks AS (
  SELECT
    group_id,
    min({'place': create_sort_key(
      by_time, 'DESC NULLS LAST'
    ), 'text': candidate}).text AS email
  FROM email_once
  GROUP BY group_id
),
-- best_scores: its candidates.
best_scores_candidates AS (
  SELECT source.person_id AS group_id, source.score AS candidate,
    CAST(source.score AS DOUBLE) AS by_score
  FROM logins_rows AS source
  WHERE source.person_id IS NOT NULL
    AND source.score IS NOT NULL
),
best_scores_picks AS (
  SELECT
    group_id,
    min_by(candidate, create_sort_key(
      by_score, 'DESC NULLS LAST',
      candidate, 'ASC NULLS LAST'
    ), 2) AS best_scores
  FROM best_scores_candidates
  GROUP BY group_id
)
SELECT
  ids.group_id AS person_id,
  email_picked.email,
  coalesce(best_scores_picked.best_scores, ARRAY[]) AS best_scores,
  (SELECT clock FROM idunify_scratch.parameters) AS "time"
FROM due_ids AS ids
LEFT JOIN email_picks AS email_picked ON email_picked.group_id = ids.group_id
LEFT JOIN best_scores_picks AS best_scores_picked ON best_scores_picked.group_id = ids.group_id;

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_new_people IS 'Built by idunify';
