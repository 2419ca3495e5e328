{{/* Each key value with its id; a claimed value's is its owner's. With .KeyList, keys are matched by name. */ -}}
SELECT {{template "key value" .KeyValue}} AS key_value, group_id
{{- if .Graph}}
FROM (
  SELECT follower_id AS id, follower_ns AS id_key_type, min_by(group_id, leader_id) AS group_id
  FROM {{indent 2 .Graph}} AS graph
  JOIN {{indent 2 .Lookup}} AS leaders ({{template "lookup columns"}})
    ON leaders.id = graph.leader_id AND leaders.id_key_type = graph.leader_ns
  GROUP BY follower_id, follower_ns
) AS lookup
{{- else}}
FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
{{- end}}
{{- with .KeyList}}
JOIN {{.}} AS names ON names.key_type = lookup.id_key_type
{{- end}}
{{- with .Only}}
WHERE id_key_type IN ({{range $i, $n := .}}{{if $i}}, {{end}}{{$n}}{{end}})
{{- end}}

{{- /* By position, since the id's column is named after its kind. */}}
{{- define "lookup columns"}}group_id, id, id_key_type, c4, c5, c6, c7, c8, c9, c10{{end}}
