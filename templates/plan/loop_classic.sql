-- Each leader is linked to itself, then replaced by the smallest leader that shares a follower with it.
WITH links AS (
  SELECT follower, leader FROM {{.Links}}
  UNION
  SELECT leader, leader FROM {{.Links}}
),
moves AS (
  SELECT leader, min(smallest) AS new_leader
  FROM (SELECT leader, min(leader) OVER (PARTITION BY follower) AS smallest FROM links)
  WHERE smallest < leader
  GROUP BY leader
)
SELECT DISTINCT links.follower, coalesce(moves.new_leader, links.leader) AS leader
FROM links
LEFT JOIN moves ON moves.leader = links.leader
