-- ==== publish.person_id_lookup ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_lookup;

-- A copy of person_id_lookup, with the touched groups' new rows in place of their old ones.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_lookup
COMMENT 'Built by idunify'
WITH (bucketed_by = ARRAY['id'], bucket_count = 64) AS
SELECT published.*
FROM cdp_unification_web.person_id_lookup AS published
LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_touched_ids AS stale
  ON stale.group_id = published.canonical_id
WHERE stale.group_id IS NULL
UNION ALL
SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_lookup;
