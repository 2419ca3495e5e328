SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{if not .InPublished}}NULL AS {{end}}{{name .Name}}{{end}}
FROM {{.Published}}
{{- with .ReplacesRowsAt}}
WHERE "time" <> {{.}}
{{- end}}
UNION ALL
SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{if .InRows}}{{name .Name}}{{else}}NULL{{end}}{{end}}
FROM {{.Rows}}
