{{/* Short statements, and pieces that any statement may use. */}}
{{define "create schema"}}CREATE SCHEMA IF NOT EXISTS {{.Schema}}{{with .Location}} WITH (location = {{literal .}}){{end}}{{end}}
{{define "attach scratch"}}ATTACH IF NOT EXISTS ':memory:' AS {{name .}} (READ_WRITE){{end}}
{{define "drop"}}DROP TABLE IF EXISTS {{.}}{{end}}
{{define "rename"}}ALTER TABLE {{.From}} RENAME TO {{renameTo .To (name .ToName)}}{{end}}
{{define "comment"}}COMMENT ON TABLE {{.Table}} IS {{literal .Comment}}{{end}}
{{define "add column"}}ALTER TABLE {{.Table}} ADD COLUMN IF NOT EXISTS {{name .Name}} {{.Type}}{{end}}
{{define "insert all"}}INSERT INTO {{.Table}}
SELECT * FROM {{.From}}{{end}}
{{define "all"}}SELECT * FROM {{.}}{{end}}
{{define "none"}}SELECT * FROM {{.}} WHERE false{{end}}
{{define "count"}}SELECT count(*) FROM {{.}}{{end}}
{{define "bigint"}}CAST({{.}} AS BIGINT){{end}}
{{define "union"}}{{join "\nUNION ALL\n" .}}{{end}}
{{define "bracketed"}}(
  {{indent 2 .}}
){{end}}

{{define "create table" -}}
CREATE TABLE {{if .IfAbsent}}IF NOT EXISTS {{end}}{{.Table}}
{{- if and .IsOurs can.CommentInCreate}}
COMMENT {{literal .Comment}}
{{- end}}
{{- with buckets .BucketColumn .Buckets}}
{{.}}
{{- end}} AS
{{.Select}}
{{- end}}

{{define "values" -}}
VALUES{{range $i, $row := .}}{{comma $i}}
  ({{join ", " .}}){{end}}
{{- end}}
