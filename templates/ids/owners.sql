{{/* Each key value with its id. A claimed value has several, of which its owner's counts. */}}

{{define "owners" -}}
SELECT {{template "key value" .KeyValue}} AS key_value, {{.IDColumn}} AS group_id
FROM {{.Lookup}}
{{- with .OnlyKeys}}
WHERE id_key_type IN ({{numbers .}})
{{- end}}
{{- end}}

{{define "owned rows of lookup" -}}
SELECT follower_id AS id, follower_ns AS id_key_type, min_by(leaders.{{.IDColumn}}, leader_id) AS {{.IDColumn}}
FROM {{.Graph}} AS graph
JOIN {{.Lookup}} AS leaders ON leaders.id = graph.leader_id AND leaders.id_key_type = graph.leader_ns
GROUP BY follower_id, follower_ns
{{- end}}

{{/* Tables of another config, or of the vendor, may number the keys differently, so they are matched by name. */}}
{{define "owners by key name" -}}
SELECT
  {{template "key value" .KeyValue}} AS key_value,
  group_id
FROM {{.Lookup}} AS lookup
JOIN {{.KeyList}} AS key_names ON key_names.key_type = lookup.id_key_type
{{- end}}

{{define "owners by any key name" -}}
SELECT lower(key_name) || ':' || id AS key_value, group_id
FROM {{.Lookup}} AS lookup
JOIN {{.KeyList}} AS key_names ON key_names.key_type = lookup.id_key_type
{{- end}}

{{define "lookup of either kind" -}}
SELECT group_id, id, id_key_type
FROM {{.}} AS lookup ({{template "lookup columns"}})
{{- end}}

{{define "shared values" -}}
SELECT follower_id, follower_ns, min(leader_id) AS owner
FROM {{.}}
WHERE leader_ns = 1 AND follower_ns > 1
GROUP BY follower_id, follower_ns
HAVING count(*) > 1
{{- end}}

{{define "ids of shared values" -}}
SELECT follower_id, follower_ns, group_id
FROM {{.Lookup}} AS leaders
JOIN {{.Shared}} AS shared ON shared.owner = leaders.id AND leaders.id_key_type = 1
{{- end}}

{{define "lookup without other claims" -}}
SELECT lookup.*
FROM {{.Lookup}} AS lookup
LEFT JOIN {{.Shared}} AS owned ON owned.follower_id = lookup.id AND owned.follower_ns = lookup.id_key_type
WHERE owned.group_id IS NULL OR owned.group_id = lookup.group_id
{{- end}}
