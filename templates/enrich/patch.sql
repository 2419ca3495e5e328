{{/* An enriched table in an incremental run. */}}

{{define "ids that changed"}}SELECT previous_id AS group_id FROM {{.}}{{end}}
{{define "any of"}}{{if eq (len .) 1}}{{index . 0}}{{else}}({{join "\nOR " . | indent 2}}){{end}}{{end}}

{{define "delete rows" -}}
DELETE FROM {{.From}} AS source
WHERE {{index .Conditions 0}}
{{- end}}

{{define "swap keys"}}{{range $i, $key := .Keys}}{{comma $i}}
  {{template "swap key" (pair "source" .)}} AS {{name .Stale}}{{end}}{{end}}

{{define "keys of new rows" -}}
SELECT DISTINCT{{template "swap keys" .}}
FROM {{.Rows}} AS source
{{- end}}

{{define "rows to swap in" -}}
SELECT * FROM {{.Rows}}
UNION ALL
SELECT source.*
FROM {{.Published}} AS source
JOIN {{.Keyed}} AS new_keys ON {{range $i, $key := .Keys}}{{if $i}}
  AND {{end}}new_keys.{{name .Stale}} = {{template "swap key" (pair "source" .)}}{{end}}
WHERE {{join "\nAND " .Stays | indent 2}}
{{- end}}

{{define "keys to swap out" -}}
SELECT{{template "swap keys" .}}
FROM {{.Published}} AS source
WHERE NOT ({{join "\nAND " .Stays | indent 2}})
UNION
SELECT * FROM {{.Keyed}}
{{- end}}
