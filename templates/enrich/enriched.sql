SELECT
{{- range .Columns}}
  {{.}},
{{- end}}
{{- range $i, $id := .IDs}}{{comma $i}}
  {{with .Loan}}coalesce({{name $id.Alias}}.group_id, {{name .Alias}}.group_id){{else}}{{name .Alias}}.group_id{{end}} AS {{name .Name}}
{{- end}}
FROM {{.Rows.From}} AS source
{{- range .IDs}}
{{template "join id" .}}
{{- with .Loan}}
-- A row with no other key value takes the id that its best blocked value is lent to.
{{template "join id" .}}
{{- end}}
{{- end}}
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}

{{- define "join id" -}}
{{range .Joins}}{{.}}
{{end -}}
LEFT JOIN {{.Owners}} AS {{name .Alias}} ON {{name .Alias}}.key_value = {{.Leader}}
{{- end}}

{{- define "distinct cells" -}}
SELECT DISTINCT {{range $i, $cell := .Cells}}{{if $i}}, {{end}}{{indent 2 .SQL}} AS {{name .Name}}{{end}}
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{- define "texts of cells" -}}
SELECT {{names .Names}}, {{indent 2 .Text}} AS cell_text FROM {{.From}} AS source
{{- end}}

{{- define "values of cells" -}}
SELECT
  {{names .Names}},
  {{indent 2 .SQL}} AS key_value
FROM {{.From}}
{{- range .Joins}}
{{.}}
{{- end}}
{{- end}}

{{- define "join values of cells" -}}
LEFT JOIN {{.Values}} AS {{name .Alias}} ON {{range $i, $cell := .Cells}}{{if $i}}
  AND {{end}}{{name $.Alias .Name}} = {{indent 2 .SQL}}{{end}}
{{- end}}

{{- /* An array is known by its hash, which its elements can carry at a fixed cost. */}}
{{- define "fingerprint"}}{{sha256 (text . "array(varchar)")}}{{end}}
{{- define "fingerprinted arrays"}}SELECT {{template "fingerprint" "cell"}} AS fingerprint, cell FROM {{.}}{{end}}
{{- define "elements of arrays"}}{{zip (print .) (identifiers nil "fingerprint") (identifiers nil "cell")}}{{end}}
{{- define "least values of arrays"}}SELECT fingerprint, min(key_value) AS key_value FROM {{.}} GROUP BY fingerprint{{end}}
