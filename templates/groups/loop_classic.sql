WITH
links AS (
  SELECT follower, leader FROM {{.}}
  UNION
  SELECT leader, leader FROM {{.}}
),
rivals AS (
  SELECT leader, min(leader) OVER (PARTITION BY follower) AS smallest FROM links
),
moves AS (
  SELECT leader, min(smallest) AS new_leader FROM rivals WHERE smallest < leader GROUP BY leader
)
SELECT DISTINCT links.follower, coalesce(moves.new_leader, links.leader) AS leader
FROM links
LEFT JOIN moves ON moves.leader = links.leader

{{- define "unsettled of loop_classic" -}}
WITH
-- A value is torn if it has two leaders, counting a leader as its own.
torn AS (
  SELECT IF(side = 1, follower, leader) AS key_value
  FROM {{.}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  GROUP BY 1
  HAVING min(leader) <> max(leader)
)
SELECT count(*) AS unsettled FROM torn
{{- end}}
