{{if .Unsettled -}}
-- The graph has converged when no leader is unsettled.
SELECT (SELECT count(*) FROM {{.Unsettled}}) AS unsettled, count(DISTINCT leader) AS leaders
FROM {{.Links}}
WHERE NOT is_final
{{- else -}}
-- The graph has converged when no value has two leaders, counting each leader as its own.
SELECT count(CASE WHEN smallest <> largest THEN 1 END) AS unsettled, count(CASE WHEN largest = node THEN 1 END) AS leaders
FROM (
  SELECT IF(side = 1, follower, leader) AS node, min(leader) AS smallest, max(leader) AS largest
  FROM {{.Links}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  GROUP BY 1
)
{{- end}}
