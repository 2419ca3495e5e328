-- ==== publish.person_id_graph ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_graph;

-- A copy of person_id_graph, with the touched groups' new rows in place of their old ones.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_graph
COMMENT 'Built by idunify'
WITH (bucketed_by = ARRAY['follower_id'], bucket_count = 64) AS
SELECT published.*
FROM cdp_unification_web.person_id_graph AS published
LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_previous_lookup AS stale
  ON stale.id = published.follower_id AND stale.id_key_type = published.follower_ns
WHERE stale.id IS NULL
UNION ALL
SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_graph;
