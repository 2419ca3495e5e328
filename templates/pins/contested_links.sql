WITH
within_groups AS (
  SELECT DISTINCT links.follower, links.leader
  FROM {{.Links}} AS links
  JOIN {{.Members}} AS one_end ON one_end.follower = links.follower AND one_end.is_contested
  JOIN {{.Members}} AS other_end ON other_end.follower = links.leader AND other_end.leader = one_end.leader
)
SELECT IF(side = 1, follower, leader) AS here, IF(side = 1, leader, follower) AS there
FROM within_groups
CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
UNION
-- A value's link to itself lets it keep its label.
SELECT follower, follower FROM {{.Members}} WHERE is_contested
