-- ==== person_id.patch_graph ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_graph";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_graph"
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(follower_id, 64)']) AS
SELECT published.*
FROM "cdp_unification_web"."person_id_graph" AS published
LEFT JOIN (SELECT leader_id, leader_ns FROM "cdp_unification_web"."idunify_tmp_script_person_id_previous_groups") AS stale
  ON stale.leader_id = published."leader_id" AND stale.leader_ns = published."leader_ns"
WHERE stale.leader_id IS NULL
UNION ALL
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_graph";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_new_person_id_lookup"
COMMENT 'Built by idunify'
WITH (partitioning = ARRAY['bucket(id, 64)']) AS
SELECT published.*
FROM "cdp_unification_web"."person_id_lookup" AS published
LEFT JOIN (SELECT follower_id, follower_ns FROM "cdp_unification_web"."idunify_tmp_script_person_id_touched") AS stale
  ON stale.follower_id = published."id" AND stale.follower_ns = published."id_key_type"
WHERE stale.follower_id IS NULL
UNION ALL
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_lookup";
