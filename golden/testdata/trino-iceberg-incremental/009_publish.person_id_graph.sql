-- ==== publish.person_id_graph ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_graph;

-- A copy of person_id_graph, with the touched groups' new rows in place of their old ones.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_graph
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(follower_id, 64)']) AS
SELECT published.*
FROM cdp_unification_web.person_id_graph AS published
LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_previous_groups AS stale
  ON stale.leader_id = published.leader_id AND stale.leader_ns = published.leader_ns
WHERE stale.leader_id IS NULL
UNION ALL
SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_graph;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_graph;
