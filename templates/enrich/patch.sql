{{/* An enriched table after an incremental run: its earlier rows, following the ids that changed, and its fresh ones. */}}

{{define "current rows" -}}
SELECT
{{- range .Columns}}
  source.{{name .}},
{{- end}}
{{- range $i, $id := .IDs}}{{comma $i}}
  coalesce({{name .Alias}}.new_id, source.{{name .Name}}) AS {{name .Name}}
{{- end}}
FROM {{.Published}} AS source
{{- range .IDs}}
LEFT JOIN {{.Changes}} AS {{name .Alias}} ON {{name .Alias}}.previous_id = source.{{name .Name}}
{{- end}}
WHERE {{join "\nAND " .Conditions | indent 2}}
UNION ALL
SELECT {{names .AllColumns}}
FROM {{.Fresh}}
{{- end}}

{{define "earlier and fresh rows" -}}
SELECT {{names .Columns}} FROM {{.Published}}
UNION ALL
SELECT {{names .Columns}} FROM {{.Fresh}}
{{- end}}

{{define "delete reread days" -}}
DELETE FROM {{.Published}} AS source
WHERE {{template "is in reread day" .}}
{{- end}}

{{define "update ids" -}}
UPDATE {{.Published}} AS published SET {{name .Name}} = changes.new_id
FROM {{.Changes}} AS changes
WHERE changes.previous_id = published.{{name .Name}}
{{- end}}
