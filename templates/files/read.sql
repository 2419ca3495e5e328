{{define "paths"}}[{{range $i, $path := .}}{{if $i}}, {{end}}{{literal $path}}{{end}}]{{end}}

{{/* Every reader gives a row's file in this column. */}}
{{define "file"}}"idunify: file"{{end}}
{{define "file options"}}filename = 'idunify: file', hive_partitioning = false{{end}}
{{define "without file"}}SELECT * EXCLUDE ({{template "file"}}) FROM ({{.}}){{end}}
{{define "compression"}}compression = '{{if .Gzip}}gzip{{else}}uncompressed{{end}}'{{end}}

{{define "parquet rows"}}SELECT * FROM read_parquet({{.}}, {{template "file options"}}){{end}}

{{define "parquet schemas" -}}
SELECT file_name, md5(string_agg(concat_ws('|', name, type, repetition_type, num_children, converted_type, scale, precision, logical_type, duckdb_type), ',' ORDER BY column_id))
FROM parquet_schema({{.}})
GROUP BY file_name
{{- end}}

{{define "inexact number" -}}
SELECT {{template "file"}}, CAST(min({{name .Name}}) AS VARCHAR)
FROM ({{.Rows}})
WHERE NOT isnan({{name .Name}}) AND ({{name .Name}} <> floor({{name .Name}}) OR abs({{name .Name}}) >= {{.Limit}})
GROUP BY 1
ORDER BY 1
LIMIT 1
{{- end}}

{{define "has value"}}SELECT EXISTS (SELECT 1 FROM ({{.Rows}}) WHERE {{name .Name}} IS NOT NULL){{end}}

{{define "with partitions" -}}
SELECT *{{range .Partitions}},
  nullif(nullif(url_decode(regexp_extract({{template "file"}}, {{literal .Pattern}}, 1)), ''), '__HIVE_DEFAULT_PARTITION__') AS {{name .Name}}{{end}}
FROM (
  {{indent 2 .Rows}}
)
{{- end}}

{{define "with conversion" -}}
SELECT * REPLACE ({{include .Template .}} AS {{name .Name}})
FROM (
  {{indent 2 .Rows}}
)
{{- end}}
{{define "cast cell"}}CAST({{name .Name}} AS {{.Type}}){{end}}
{{define "null cell"}}CAST(NULL AS {{.Type}}){{end}}
{{define "json cell"}}to_json({{name .Name}}){{end}}
{{define "whole number cell"}}CASE WHEN NOT isnan({{name .Name}}) THEN CAST({{name .Name}} AS {{.Type}}) END{{end}}

{{define "no rows" -}}
SELECT {{range .}}CAST(NULL AS VARCHAR) AS {{name .}}, {{end}}'' AS {{template "file"}} WHERE false
{{- end}}

{{define "union by name"}}{{join "\nUNION ALL BY NAME\n" .}}{{end}}
{{define "describe"}}SELECT column_name, column_type FROM (DESCRIBE {{.}}){{end}}
{{define "utc session"}}SET TimeZone = 'UTC'{{end}}
