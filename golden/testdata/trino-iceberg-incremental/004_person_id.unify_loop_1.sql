-- ==== person_id.unify_loop_1 ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_loop_1";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_loop_1" AS
-- A large-star and a small-star step. A link's leader is always smaller than its follower.
WITH links AS (
  SELECT follower, leader FROM "cdp_unification_web"."idunify_tmp_script_person_id_bridges"
),
-- Each follower moves up to its leader's smallest leader.
large_star AS (
  SELECT links.follower, coalesce(above.smallest, links.leader) AS leader
  FROM links
  LEFT JOIN (SELECT follower, min(leader) AS smallest FROM links GROUP BY follower) AS above ON above.follower = links.leader
)
-- Each follower links itself and its other leaders to its smallest leader.
SELECT DISTINCT IF(leader = smallest, follower, leader) AS follower, smallest AS leader, false AS is_final
FROM (SELECT follower, leader, min(leader) OVER (PARTITION BY follower) AS smallest FROM large_star);

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_unsettled_1";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_unsettled_1" AS
-- The leaders of the values that still have two, counting each leader as its own.
WITH ends AS (
  SELECT IF(side = 1, follower, leader) AS node, leader, side
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_loop_1"
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE NOT is_final
)
SELECT DISTINCT leader
FROM ends
WHERE node IN (SELECT node FROM ends GROUP BY node HAVING count(CASE WHEN side = 1 THEN 1 END) + max(side - 1) > 1);
