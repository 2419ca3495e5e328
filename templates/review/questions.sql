{{/* What a run asks about an id once it is built, for its summary, its warnings and its guards. */}}

{{define "review sizes" -}}
SELECT 'size' AS fact, group_size, amount FROM {{.}} WHERE table_id = 0 AND key_type = 0
{{- end}}

{{define "review key values"}}SELECT 'key values', 0, count(*) FROM {{.}}{{end}}
{{define "distinct values of graph"}}SELECT DISTINCT follower_id, follower_ns FROM {{.}}{{end}}

{{define "kinds of change"}}SELECT previous_id, max(kind) AS kind FROM {{.}} GROUP BY previous_id{{end}}
{{define "review changes"}}SELECT kind, 0, count(*) FROM {{.}} GROUP BY kind{{end}}

{{define "tables of changed groups" -}}
SELECT DISTINCT {{names .BitColumns}}
FROM {{.PreviousGroups}}
WHERE group_id IN (SELECT group_id FROM {{.Moved}})
{{- end}}

{{define "review moved ids" -}}
SELECT DISTINCT 'moved in table', table_id, 0
FROM {{.Changed}}
CROSS JOIN UNNEST({{template "table ids of bits" .Bits}}) AS seen (table_id)
{{- end}}

{{define "review moved ids anywhere" -}}
SELECT 'moved in table', table_id, 0
FROM UNNEST(ARRAY[{{numbers .Tables}}]) AS listed (table_id)
WHERE EXISTS (SELECT * FROM {{.Moved}})
{{- end}}

{{define "count ids of lookup" -}}
SELECT count(DISTINCT group_id) FROM {{.}} AS lookup ({{template "lookup columns"}})
{{- end}}

{{define "largest of groups" -}}
SELECT group_id, leader_ns, leader_id, {{template "group size" .Keys}} AS group_size
FROM {{.From}}
ORDER BY group_size DESC, leader_ns, leader_id
LIMIT 3
{{- end}}

{{define "largest of tables" -}}
WITH
largest AS (
  SELECT {{.IDColumn}} AS group_id, count(*) AS group_size, min({{template "key value" .KeyValue}}) AS best_value
  FROM {{.Lookup}}
  GROUP BY 1
  ORDER BY group_size DESC, best_value
  LIMIT 3
)
SELECT group_id, leader_ns, leader_id, group_size
FROM {{.Graph}} AS graph
JOIN largest ON {{template "key text" "best_value"}} = follower_id AND {{template "key number" "best_value"}} = follower_ns
ORDER BY group_size DESC, leader_ns, leader_id
{{- end}}

{{define "most changed" -}}
SELECT coalesce(new_id, previous_id), count(*) AS changes
FROM {{.}}
GROUP BY 1
ORDER BY changes DESC, 1
LIMIT 3
{{- end}}

{{define "hub" -}}
WITH
members AS (
  SELECT {{template "key value" .Follower}}
  FROM {{.Graph}}
  WHERE leader_ns = {{template "key number" .Leader}} AND leader_id = {{template "key text" .Leader}}
),
link_ends AS (
  SELECT IF(side = 1, follower, leader) AS key_value, IF(side = 1, leader, follower) AS neighbour
  FROM {{.Links}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE follower <> leader AND follower IN (SELECT * FROM members)
)
SELECT {{template "key number" "key_value"}}, {{template "key text" "key_value"}}, count(DISTINCT neighbour) AS links
FROM link_ends
GROUP BY key_value
ORDER BY links DESC, key_value
LIMIT 1
{{- end}}
