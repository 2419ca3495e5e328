-- ==== device_id.unify_loop_1 ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_device_id_loop_1;

-- A large-star and a small-star step. A link's leader is always smaller than its follower.
CREATE TABLE cdp_unification_web.idunify_tmp_script_device_id_loop_1 AS
WITH
open_links AS (
  SELECT follower, leader FROM cdp_unification_web.idunify_tmp_script_device_id_loop_0 WHERE NOT is_settled
),
smallest_leaders AS (
  SELECT follower, min(leader) AS smallest FROM open_links GROUP BY follower
),
-- Large star: each follower moves up to its leader's smallest leader.
large_star AS (
  SELECT
    links.follower,
    coalesce(above.smallest, links.leader) AS leader,
    min(coalesce(above.smallest, links.leader)) OVER (PARTITION BY links.follower) AS smallest
  FROM open_links AS links
  LEFT JOIN smallest_leaders AS above ON above.follower = links.leader
),
-- Small star: each follower links itself and its other leaders to its smallest leader.
small_star AS (
  SELECT DISTINCT IF(leader = smallest, follower, leader) AS follower, smallest AS leader
  FROM large_star
),
-- Each link at both of its ends. A value is torn if it has two leaders, counting a leader as its own.
link_ends AS (
  SELECT follower, leader, side, min(leader) OVER (PARTITION BY IF(side = 1, follower, leader)) AS smallest,
    max(leader) OVER (PARTITION BY IF(side = 1, follower, leader)) AS largest
  FROM small_star
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
),
-- A leader's links are settled if no value at their ends is torn. Later loops pass them on as they are.
judged AS (
  SELECT follower, leader, side, bool_and(smallest = largest) OVER (PARTITION BY leader) AS is_settled
  FROM link_ends
)
SELECT follower, leader, is_settled FROM judged WHERE side = 1
UNION ALL
SELECT follower, leader, is_settled FROM cdp_unification_web.idunify_tmp_script_device_id_loop_0 WHERE is_settled;
