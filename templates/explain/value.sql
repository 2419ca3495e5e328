{{/* What explain asks about one value. */}}

{{define "value matches"}}SELECT {{template "matches" .}}{{end}}

{{define "groups of value" -}}
-- The value's groups. A claimed value has several, and its owner's comes first.
SELECT leaders.group_id, groups.leader_ns, groups.leader_id, groups.group_size
FROM (
  SELECT graph.leader_ns, graph.leader_id, count(*) AS group_size
  FROM {{.Graph}} AS graph
  JOIN {{.Graph}} AS own ON own.leader_id = graph.leader_id AND own.leader_ns = graph.leader_ns
  WHERE own.follower_id = {{literal .Value.Text}} AND own.follower_ns = {{.Value.Key}}
  GROUP BY graph.leader_ns, graph.leader_id
) AS groups
JOIN {{.Lookup}} AS leaders ({{template "lookup columns"}}) ON leaders.id = groups.leader_id AND leaders.id_key_type = groups.leader_ns
ORDER BY groups.leader_ns, groups.leader_id
{{- end}}

{{define "links of blocked value" -}}
SELECT links, {{if .HasColumn "blocked_keys" "lent_to"}}coalesce(lent_to, ''){{else}}''{{end}} FROM {{.Table "blocked_keys"}} WHERE id = {{literal .Value.Text}} AND id_key_type = {{.Value.Key}}
{{- end}}

{{define "current id"}}SELECT current_id FROM {{.Table "ids"}} WHERE id = {{literal .Value}}{{end}}

{{define "group of id" -}}
WITH
members AS (
  SELECT id, id_key_type FROM {{.Lookup}} AS lookup ({{template "lookup columns"}}) WHERE group_id = {{literal .Value}}
)
SELECT {{literal .Value}}, leader_ns, leader_id, count(*)
FROM {{.Graph}} AS graph
JOIN members ON members.id = graph.leader_id AND members.id_key_type = graph.leader_ns
GROUP BY leader_ns, leader_id
{{- end}}

{{define "all pins"}}SELECT {{range $i, $cell := .Cells}}{{if $i}}, {{end}}coalesce({{template "text" $cell}}, ''){{end}} FROM {{.Table}} AS source{{end}}

{{define "values written in pins" -}}
SELECT id_key_type, id FROM {{.Lookup}} WHERE id IN (SELECT {{template "text" (index .Cells 1)}} FROM {{.Table}} AS source)
{{- end}}

{{/* Joining NULL to an array gives NULL, which would lose the row's other values. */}}
{{define "array or none"}}coalesce({{.}}, ARRAY[]){{end}}
