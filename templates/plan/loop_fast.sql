-- A large-star and a small-star step. A link's leader is always smaller than its follower.
WITH links AS (
  SELECT follower, leader FROM {{.Links}}
{{- with .Unsettled}}
  WHERE leader IN (SELECT leader FROM {{.}})
{{- end}}
),
-- Each follower moves up to its leader's smallest leader.
large_star AS (
  SELECT links.follower, coalesce(above.smallest, links.leader) AS leader
  FROM links
  LEFT JOIN (SELECT follower, min(leader) AS smallest FROM links GROUP BY follower) AS above ON above.follower = links.leader
)
-- Each follower links itself and its other leaders to its smallest leader.
SELECT DISTINCT IF(leader = smallest, follower, leader) AS follower, smallest AS leader, false AS is_final
FROM (SELECT follower, leader, min(leader) OVER (PARTITION BY follower) AS smallest FROM large_star)
{{- with .Unsettled}}
UNION ALL
-- The groups that have converged are set aside.
SELECT follower, leader, true FROM {{$.Links}}
WHERE leader NOT IN (SELECT leader FROM {{.}})
{{- end}}
