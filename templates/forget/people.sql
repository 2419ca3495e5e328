{{/* What `forget` asks of the published tables. */}}

{{define "listed values" -}}
listed (id_key_type, id) AS (
  VALUES{{range $i, $value := .}}{{comma $i}}
    ({{.Key}}, {{literal .Text}}){{end}}
)
{{- end}}

{{define "groups of listed values" -}}
WITH
{{template "listed values" .Items}},
memberships AS (
  SELECT follower_ns, follower_id, leader_ns, leader_id
  FROM {{.Graph}} AS graph
  JOIN listed ON listed.id = graph.follower_id AND listed.id_key_type = graph.follower_ns
)
SELECT follower_ns, follower_id, leader_ns, leader_id, leaders.{{.Kind}}
FROM {{.Lookup}} AS leaders
JOIN memberships ON memberships.leader_id = leaders.id AND memberships.leader_ns = leaders.id_key_type
{{- end}}

{{define "listed values that are blocked" -}}
WITH
{{template "listed values" .Items}}
SELECT blocked.id_key_type, blocked.id
FROM {{.Table "blocked_keys"}} AS blocked
JOIN listed ON listed.id = blocked.id AND listed.id_key_type = blocked.id_key_type
{{- end}}

{{define "sizes of listed groups" -}}
SELECT {{.Kind}}, count(*) FROM {{.Lookup}} WHERE {{.Kind}} IN ({{literals .Items}}) GROUP BY 1
{{- end}}

{{define "members of listed groups" -}}
SELECT {{.Kind}}, id_key_type, id, {{.Kind}}_last_seen_at FROM {{.Lookup}} WHERE {{.Kind}} IN ({{literals .Items}})
{{- end}}

{{define "current ids of listed"}}SELECT id, coalesce(current_id, '') FROM {{.Table "ids"}} WHERE id IN ({{literals .Items}}){{end}}
{{define "ids merged into listed"}}SELECT id, current_id FROM {{.Table "ids"}} WHERE current_id IN ({{literals .Items}}){{end}}
{{define "ids changed into listed"}}SELECT DISTINCT previous_id, new_id FROM {{.Table "changes"}} WHERE new_id IN ({{literals .Items}}){{end}}
{{define "listed ids that changed"}}SELECT DISTINCT previous_id FROM {{.Table "changes"}} WHERE previous_id IN ({{literals .Items}}){{end}}

{{define "ids kept by listed values" -}}
WITH
{{template "listed values" .Items}}
SELECT issued.id
FROM {{.Table "ids"}} AS issued
JOIN {{.Table "keys"}} AS key_names ON key_names.key_name = issued.keeper_key
JOIN listed ON listed.id = issued.keeper AND listed.id_key_type = key_names.key_type
{{- end}}

{{define "ids led by listed values" -}}
WITH
{{template "listed values" .Items}},
leaders AS (
  SELECT id AS leader_id, id_key_type AS leader_ns FROM listed
),
masked AS (
  SELECT leader_id, {{include "mask" .Masks | indent 2}} AS mask FROM leaders
)
SELECT {{template "id value" ""}} FROM masked
{{- end}}

{{/* For each blocked value of the listed groups' rows: another value beside it, that one's group, and the row's own id. */}}
{{define "company of blocked values" -}}
WITH
blocked AS (
  SELECT {{template "key value" .KeyValue}} AS key_value, {{if .HasLoans}}lent_to{{else}}CAST(NULL AS VARCHAR){{end}} AS lent_to
  FROM {{.Table "blocked_keys"}}
),
keyed AS (
  SELECT {{template "one array" .Rows.Values}} AS key_values, {{template "seconds" .Rows.Time}} AS seen_at, source.{{name .Name}} AS row_id
  FROM {{.Rows.Source}} AS source
),
with_blocked AS (
  SELECT key_value, key_values, seen_at, row_id
  FROM {{eachOf "keyed" "key_values" "key_value"}}
  WHERE key_value IN (SELECT key_value FROM blocked)
),
pairs AS (
  SELECT key_value, neighbour, row_id, max(seen_at) AS last_seen_at
  FROM {{eachOf "with_blocked" "key_values" "neighbour"}}
  WHERE neighbour IS NOT NULL
  GROUP BY 1, 2, 3
),
company AS (
  SELECT
    pairs.key_value,
    coalesce(own.lent_to, '') AS lent_to,
    CASE WHEN other.key_value IS NOT NULL AND pairs.row_id = own.lent_to AND (other.lent_to IS NULL OR other.key_value > own.key_value) THEN other.key_value ELSE '' END AS beside,
    CASE WHEN lookup.{{.Kind}} IN ({{literals .Items}}) THEN lookup.{{.Kind}} WHEN lookup.id IS NULL THEN '' ELSE 'another' END AS neighbours_id,
    IF(pairs.row_id IS NULL OR pairs.row_id IN ({{literals .Items}}), last_seen_at, NULL) AS last_seen_at
  FROM pairs
  JOIN blocked AS own ON own.key_value = pairs.key_value
  LEFT JOIN blocked AS other ON other.key_value = pairs.neighbour
  LEFT JOIN {{.Lookup}} AS lookup ON lookup.id = {{template "key text" "neighbour"}} AND lookup.id_key_type = {{template "key number" "neighbour"}}
)
SELECT key_value, lent_to, beside, neighbours_id, max(last_seen_at) FROM company GROUP BY 1, 2, 3, 4
{{- end}}

{{define "delete from source" -}}
DELETE FROM {{.Table}}
WHERE {{with .Time}}coalesce({{.}} <= {{$.Until}}, true) AND {{end}}(
  {{join "\nOR " .Conditions | indent 2}}
);
{{- end}}

{{define "is listed"}}{{.Text}} IN ({{literals .Texts}}){{end}}
{{define "has listed element"}}{{arraySize (filter .Array (lambda "element" (include "is listed" .)))}} > 0{{end}}
{{define "is lent alone"}}{{.Holds}}{{range .Others}} AND {{.}}{{end}}{{end}}
{{define "is empty or listed"}}coalesce({{.Text}}, '') IN ({{literals .Texts}}){{end}}
{{define "has only listed elements"}}coalesce({{arraySize (filter .Array (lambda "element" (printf "NOT %s" (include "is empty or listed" .))))}}, 0) = 0{{end}}
