-- A large-star and a small-star step. A link's leader is always smaller than its follower.
WITH neighbours AS (
  SELECT IF(side = 1, follower, leader) AS node, IF(side = 1, leader, follower) AS neighbour
  FROM {{.}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
),
-- Each node links its larger neighbours to the smallest node that it knows.
large_star AS (
  SELECT neighbour AS follower, least(node, smallest) AS leader
  FROM (SELECT node, neighbour, min(neighbour) OVER (PARTITION BY node) AS smallest FROM neighbours)
  WHERE neighbour > node
)
-- Each follower links itself and its other leaders to its smallest leader.
SELECT DISTINCT IF(leader = smallest, follower, leader) AS follower, smallest AS leader
FROM (SELECT follower, leader, min(leader) OVER (PARTITION BY follower) AS smallest FROM large_star)
