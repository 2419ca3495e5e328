-- ==== device_id.unify_loop_1 ====

DROP TABLE IF EXISTS idunify_scratch.device_id_loop_1;

-- A large-star and a small-star step. A link's leader is always smaller than its follower.
CREATE TABLE idunify_scratch.device_id_loop_1 AS
WITH
open_links AS (
  SELECT follower, leader FROM idunify_scratch.device_id_loop_0 WHERE NOT is_settled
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
followers AS (
  SELECT follower, count(*) AS leaders FROM small_star GROUP BY follower
),
-- A value is torn if it has two leaders, counting a leader as its own.
torn AS (
  SELECT follower FROM followers WHERE leaders > 1 OR follower IN (SELECT leader FROM small_star)
),
-- A leader's links are settled if no value at their ends is torn. Later loops pass them on as they are.
unsettled AS (
  SELECT follower AS leader FROM torn
  UNION ALL
  SELECT leader FROM small_star WHERE follower IN (SELECT follower FROM torn)
)
SELECT follower, leader, leader NOT IN (SELECT leader FROM unsettled) AS is_settled FROM small_star
UNION ALL
SELECT follower, leader, is_settled FROM idunify_scratch.device_id_loop_0 WHERE is_settled;
