{{/* Statements of one line. */}}
{{define "create schema"}}CREATE SCHEMA IF NOT EXISTS {{.Schema}}{{with .Location}} WITH (location = {{literal .}}){{end}}{{end}}
{{define "attach scratch"}}ATTACH IF NOT EXISTS ':memory:' AS {{name .}} (READ_WRITE){{end}}
{{define "drop"}}DROP TABLE IF EXISTS {{.}}{{end}}
{{define "rename"}}ALTER TABLE {{.From}} RENAME TO {{if can.Transactions}}{{name .ToName}}{{else}}{{.To}}{{end}}{{end}}
{{define "comment"}}COMMENT ON TABLE {{.Table}} IS {{literal .Comment}}{{end}}
{{define "add column"}}ALTER TABLE {{.Table}} ADD COLUMN IF NOT EXISTS {{name .Name}} {{.Type}}{{end}}
{{define "insert"}}INSERT INTO {{.Table}}{{with .Columns}} ({{template "names" .}}){{end}}
{{.Select}}{{end}}
{{define "all"}}SELECT * FROM {{.}}{{end}}
{{define "none"}}SELECT * FROM {{.}} WHERE false{{end}}
{{define "distinct"}}SELECT DISTINCT * FROM {{.}}{{end}}
{{define "count"}}SELECT count(*) FROM {{.}}{{end}}
{{define "clock"}}-- The run's clock, read once.
SELECT {{clock}} AS now{{end}}
{{define "now"}}{{if .Table}}(SELECT now FROM {{.Table}}){{else}}CAST({{.Seconds}} AS BIGINT){{end}}{{end}}
