-- {{.Alias}}: {{if .OnlyNew}}its new rows{{else}}every row{{end}}, with the id of the row's leader.
SELECT
{{- range .Columns}}
  {{.}},
{{- end}}
{{- range $i, $id := .IDs}}{{comma $i}}
  ids_{{add $i 1}}.group_id AS {{name .Name}}
{{- end}}
FROM {{.Source}} AS source
{{- range .Joins}}
{{.}}
{{- end}}
{{- range $i, $id := .IDs}}
LEFT JOIN (
  {{indent 2 .Owners}}
) AS ids_{{add $i 1}} ON ids_{{add $i 1}}.key_value = {{.Leader}}
{{- end}}
{{- with .Where}}
WHERE {{.}}
{{- end}}
