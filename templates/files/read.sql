{{define "paths"}}[{{range $i, $path := .}}{{if $i}}, {{end}}{{literal $path}}{{end}}]{{end}}

{{/* Nothing is left to DuckDB's guesses, which drop and retype rows. */}}
{{define "read csv" -}}
SELECT * FROM read_csv(
  {{literal .Path}}, auto_detect = false, header = true, skip = {{.Skip}}, hive_partitioning = false,
  delim = {{literal .Delimiter}}, quote = '"', escape = '"', comment = '', strict_mode = {{not .MixedLineEnds}},
  {{- if .Padded}} null_padding = true, parallel = false,{{end}}
  compression = '{{if .Gzip}}gzip{{else}}none{{end}}',
  columns = { {{- range $i, $name := .Columns}}{{if $i}}, {{end}}{{literal $name}}: 'VARCHAR'{{end -}} }
)
{{- end}}

{{define "first overflow"}}SELECT {{name .Column}} FROM ({{.Rows}}) WHERE {{name .Column}} IS NOT NULL LIMIT 1{{end}}

{{define "read parquet" -}}
SELECT * FROM read_parquet({{template "paths" .Paths}}, union_by_name = true, hive_partitioning = {{.Partitioned}})
{{- end}}

{{define "json lines"}}read_ndjson_objects({{template "paths" .}}, hive_partitioning = false){{end}}

{{define "json fields" -}}
SELECT field, string_agg(DISTINCT type, ' ') FILTER (WHERE type <> 'NULL'), min(place) AS place
FROM (
  SELECT unnest(fields) AS field, unnest(types) AS type, generate_subscripts(fields, 1) AS place
  FROM (
    SELECT DISTINCT
      IF(json_type(json) = 'OBJECT', json_keys(json), error('a line holds no JSON object: ' || left(json, 80))) AS fields,
      -- A whole number that is no bigint counts as text, which keeps its digits.
      list_transform(json_extract(json, '$.*'), lambda cell: CASE
        WHEN NOT regexp_full_match(cell, '-?[0-9]+') THEN json_type(cell)
        WHEN TRY_CAST(CAST(cell AS VARCHAR) AS BIGINT) IS NULL THEN 'VARCHAR'
        ELSE 'BIGINT'
      END) AS types
    FROM {{template "json lines" .}}
  )
)
GROUP BY field
ORDER BY place, field
{{- end}}

{{define "read json" -}}
SELECT{{range $i, $column := .Columns}}{{comma $i}}
  CAST(coalesce({{range $j, $cell := .Cells}}{{if $j}}, {{end}}cells[{{$cell}}]{{end}}) AS {{.Type}}) AS {{name .Name}}{{end}}
FROM (SELECT json_extract_string(json, {{template "paths" .Pointers}}) AS cells FROM {{template "json lines" .Paths}})
{{- end}}

{{define "no rows" -}}
SELECT {{range $i, $name := .}}{{if $i}}, {{end}}CAST(NULL AS VARCHAR) AS {{name $name}}{{end}} WHERE false
{{- end}}

{{define "union by name"}}{{join "\nUNION ALL BY NAME\n" .}}{{end}}
{{define "describe"}}SELECT column_name, column_type FROM (DESCRIBE {{.}}){{end}}
{{define "utc session"}}SET TimeZone = 'UTC'{{end}}
