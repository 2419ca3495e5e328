-- ==== person_id.unify_loop_1 ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_loop_1;

-- Each leader is linked to itself, then replaced by the smallest leader that shares a follower with it.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_loop_1 AS
WITH
links AS (
  SELECT follower, leader FROM cdp_unification_web.idunify_tmp_script_person_id_loop_0
  UNION
  SELECT leader, leader FROM cdp_unification_web.idunify_tmp_script_person_id_loop_0
),
rivals AS (
  SELECT leader, min(leader) OVER (PARTITION BY follower) AS smallest FROM links
),
moves AS (
  SELECT leader, min(smallest) AS new_leader FROM rivals WHERE smallest < leader GROUP BY leader
)
SELECT DISTINCT links.follower, coalesce(moves.new_leader, links.leader) AS leader
FROM links
LEFT JOIN moves ON moves.leader = links.leader;
