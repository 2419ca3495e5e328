-- {{.Alias}}: its earlier rows, following the ids that changed.
SELECT
{{- range .Columns}}
  published.{{name .}},
{{- end}}
{{- range $i, $id := .IDs}}{{comma $i}}
  {{if .Changes}}coalesce(changes_{{add $i 1}}.new_id, published.{{name .Name}}) AS {{name .Name}}{{else}}published.{{name .Name}}{{end}}
{{- end}}
FROM {{.Published}} AS published
{{- range $i, $id := .IDs}}{{if .Changes}}
LEFT JOIN {{.Changes}} AS changes_{{add $i 1}} ON changes_{{add $i 1}}.previous_id = published.{{name .Name}}
{{- end}}{{end}}

{{- define "update ids" -}}
UPDATE {{.Published}} AS published SET {{name .Name}} = changes.new_id
FROM {{.Changes}} AS changes
WHERE changes.previous_id = published.{{name .Name}}
{{- end}}
