SELECT
{{- range .Columns}}
  {{.}},
{{- end}}
{{- range $i, $id := .IDs}}{{comma $i}}
  {{name .Alias}}.group_id AS {{name .Name}}
{{- end}}
FROM {{.Rows.From}} AS source
{{- range .IDs}}
{{- range .Joins}}
{{.}}
{{- end}}
LEFT JOIN {{.Owners}} AS {{name .Alias}} ON {{name .Alias}}.key_value = {{.Leader}}
{{- end}}
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}

{{- define "distinct cells" -}}
SELECT DISTINCT {{.Cell}} AS cell
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{- define "texts of cells"}}SELECT cell, {{.Text}} AS cell_text FROM {{.From}}{{end}}

{{- define "values of cells" -}}
SELECT
  cell,
  {{indent 2 .SQL}} AS key_value
FROM {{.From}}
{{- range .Joins}}
{{.}}
{{- end}}
{{- end}}

{{- define "join values of cells"}}LEFT JOIN {{.Values}} AS {{name .Alias}} ON {{name .Alias}}.cell = {{.Cell}}{{end}}
