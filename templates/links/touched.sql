{{/* The published groups that an incremental run finds again. */}}

{{define "values of rows"}}SELECT key_value FROM {{eachOf .Values .All "key_value"}}{{end}}
{{define "stored values"}}SELECT {{template "key value" .KeyValue}} AS key_value
FROM {{.From}}{{end}}
{{define "followers"}}SELECT follower AS key_value FROM {{.}}{{end}}
{{define "distinct values"}}SELECT DISTINCT key_value FROM {{.}} WHERE key_value IS NOT NULL{{end}}

{{define "values of pins" -}}
SELECT key_value FROM {{eachOf . "ARRAY[key_number || written, key_number || normalized]" "key_value"}}
{{- end}}

{{define "texts of values"}}SELECT substr(key_value, 1, 2) AS key_number, {{template "key text" "key_value"}} AS written FROM {{.}}{{end}}
{{define "with normalized values" -}}
SELECT key_number || spelling AS key_value
FROM {{eachOf .Values (include "both spellings" .Keys) "spelling"}}
{{- end}}
{{define "both spellings" -}}
ARRAY[written, CASE key_number
{{- range .}}{{if ne .Normalized "written"}}
  WHEN {{template "prefix" .Number}} THEN {{indent 2 .Normalized}}
{{- end}}{{end}}
END]
{{- end}}

{{define "ids of seeds" -}}
SELECT lookup.{{.IDColumn}} AS group_id
FROM {{.Lookup}} AS lookup
JOIN {{.Seeds}} AS seeds
  ON {{template "key text" "seeds.key_value"}} = lookup.id AND {{template "key number" "seeds.key_value"}} = lookup.id_key_type
{{- end}}

{{define "previous lookup" -}}
SELECT {{.IDColumn}}, id, id_key_type, id_source_table_ids
FROM {{.Lookup}}
WHERE {{.IDColumn}} IN (SELECT group_id FROM {{.IDs}})
{{- end}}

{{define "distinct values of lookup"}}SELECT DISTINCT id, id_key_type FROM {{.}}{{end}}

{{define "previous graph" -}}
SELECT graph.*
FROM {{.Graph}} AS graph
JOIN {{.Values}} AS previous
  ON previous.id = graph.follower_id AND previous.id_key_type = graph.follower_ns
{{- end}}

{{define "touched values" -}}
SELECT key_value FROM {{.Seeds}}
UNION ALL
SELECT {{template "key value" .KeyValue}} FROM {{.Lookup}}
{{- end}}

{{define "links within"}}SELECT * FROM {{.Links}} WHERE leader IN (SELECT key_value FROM {{.Values}}){{end}}

{{define "ids of values" -}}
SELECT {{template "key value" .KeyValue}} AS key_value, min({{.IDColumn}}) AS group_id, count(*) AS ids
FROM {{.Lookup}}
GROUP BY id_key_type, id
{{- end}}

{{define "values between groups" -}}
-- Both ends of a link between two groups. A value that is in several groups has such a link to itself.
SELECT IF(side = 1, links.follower, links.leader) AS key_value
FROM {{.Links}} AS links
JOIN {{.Values}} AS followers ON followers.key_value = links.follower
JOIN {{.Values}} AS leaders ON leaders.key_value = links.leader
CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
WHERE followers.group_id <> leaders.group_id OR followers.ids > 1 OR leaders.ids > 1
{{- end}}

{{define "ids that hold values" -}}
SELECT DISTINCT {{.IDColumn}} AS group_id
FROM {{.Lookup}}
WHERE {{template "key value" .KeyValue}}
  IN (SELECT key_value FROM {{.Values}})
{{- end}}

{{define "graph of other groups" -}}
SELECT graph.*
FROM {{.Graph}} AS graph
LEFT JOIN {{.Shaken}} AS shaken
  ON shaken.id = graph.follower_id AND shaken.id_key_type = graph.follower_ns
WHERE shaken.id IS NULL
{{- end}}
