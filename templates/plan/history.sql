-- The earlier runs' rows, and this run's.
SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{if not .Old}}NULL AS {{end}}{{name .Name}}{{end}}
FROM {{.Published}}
{{- if .Redo}}
WHERE "time" <> {{.Now}}
{{- end}}
UNION ALL
SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{if .New}}{{name .Name}}{{else}}NULL{{end}}{{end}}
FROM (
  {{indent 2 .Rows}}
)
