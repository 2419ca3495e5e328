{{/* What the runner asks about an id once it is built. */}}

{{define "ask sizes" -}}
SELECT 'size' AS fact, group_size, amount FROM {{.Histogram}} WHERE table_id = 0 AND key_type = 0
{{- if .DoNotMerge}}
UNION ALL
SELECT 'key values', 0, count(*) FROM {{.KeyValues}}
{{- end}}
{{- if .Changes}}
UNION ALL
SELECT kind, 0, count(*) FROM (SELECT previous_id, max(kind) AS kind FROM {{.Changes}} GROUP BY previous_id) GROUP BY kind
{{- end}}
{{- if .PreviousGroups}}
UNION ALL
SELECT DISTINCT 'moved in table', table_id, 0
FROM (
  SELECT DISTINCT {{template "table columns" .Words}}
  FROM {{.PreviousGroups}}
  WHERE group_id IN (SELECT previous_id FROM {{.Changes}})
)
CROSS JOIN UNNEST({{template "table ids" .Words}}) AS seen (table_id)
{{- end}}
{{- end}}

{{define "ask previous ids"}}SELECT count(*) FROM {{template "ids of lookup" .}}{{end}}

{{define "ask largest" -}}
SELECT {{template "id value"}}, leader_ns, leader_id, group_size
FROM (
  SELECT leader_id, leader_ns, {{template "mask" .}} AS mask, count(*) AS group_size
  FROM {{indent 2 .WholeGraph}}
  GROUP BY leader_id, leader_ns
  ORDER BY group_size DESC, leader_ns, leader_id
  LIMIT 3
)
ORDER BY group_size DESC, leader_ns, leader_id
{{- end}}

{{define "ask most changed" -}}
SELECT coalesce(new_id, previous_id), count(*) AS changes
FROM {{.Changes}}
GROUP BY 1
ORDER BY changes DESC, 1
LIMIT 3
{{- end}}

{{define "ask hub" -}}
SELECT {{template "key number" "node"}}, {{template "key text" "node"}}, count(DISTINCT neighbour) AS links
FROM (
  SELECT IF(side = 1, follower, leader) AS node, IF(side = 1, leader, follower) AS neighbour
  FROM {{indent 2 .NewLinks}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE follower <> leader AND follower IN (
    SELECT {{template "key value" .Follower}}
    FROM {{.Graph}}
    WHERE leader_ns = {{.LeaderKey}} AND leader_id = {{literal .LeaderText}}
  )
)
GROUP BY node
ORDER BY links DESC, node
LIMIT 1
{{- end}}
