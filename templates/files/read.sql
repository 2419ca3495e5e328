{{define "paths"}}[{{range $i, $path := .}}{{if $i}}, {{end}}{{literal $path}}{{end}}]{{end}}

{{/* Nothing is left to DuckDB's guesses, which drop and retype rows. */}}
{{define "csv options" -}}
{{literal .Path}}, auto_detect = false, header = true, skip = {{.Skip}}, hive_partitioning = false,
  delim = {{literal .Delimiter}}, quote = '"', escape = '"', comment = '', compression = '{{if .Gzip}}gzip{{else}}none{{end}}'
{{- end}}
{{define "csv columns"}}{{range $i, $name := .Columns}}{{if $i}}, {{end}}{{literal $name}}: 'VARCHAR'{{end}}{{end}}

{{define "read csv" -}}
SELECT * FROM read_csv(
  {{template "csv options" .}},
  columns = { {{- template "csv columns" . -}} }
)
{{- end}}

{{/* Without strict mode a ragged row passes, so it is caught here: only a cell that is missing reads as NULL. */}}
{{define "read untidy csv" -}}
{{$first := name (index .Columns 0)}}{{$last := name (index .Columns (add (len .Columns) -1)) -}}
SELECT {{range $i, $name := .Columns}}{{if $i}}, {{end}}nullif({{name $name}}, '') AS {{name $name}}{{end}}
FROM read_csv(
  {{template "csv options" .}},
  strict_mode = false, null_padding = true, parallel = false, nullstr = chr(1),
  columns = { {{- template "csv columns" .}}, 'idunify: extra': 'VARCHAR'}
)
WHERE CASE
  WHEN "idunify: extra" <> '' THEN error('a row has more cells than the header; quote cells that hold the delimiter. It starts: ' || {{$first}})
  WHEN {{$last}} IS NOT NULL THEN true
  WHEN regexp_full_match(concat({{names .Columns}}), '\s*') THEN false
  ELSE error('a row has fewer cells than the header; give each row a cell for each column. It starts: ' || {{$first}})
END
{{- end}}

{{define "read parquet" -}}
SELECT * FROM read_parquet({{template "paths" .Paths}}, union_by_name = true, hive_partitioning = {{.Partitioned}})
{{- end}}

{{/* Unlike the JSON reader, the CSV reader takes a BOM. JSON never holds this delimiter, so a line is one cell. */}}
{{define "json lines" -}}
(
  SELECT json, filename FROM read_csv(
    {{template "paths" .}}, auto_detect = false, header = false, hive_partitioning = false, filename = true,
    delim = chr(1), quote = '', escape = '', comment = '', strict_mode = false, max_line_size = 16777216, columns = {'json': 'VARCHAR'}
  )
  WHERE regexp_matches(json, '\S')
)
{{- end}}

{{define "json fields" -}}
SELECT field, string_agg(DISTINCT type, ' ') FILTER (WHERE type <> 'NULL'), min(place) AS place
FROM (
  SELECT unnest(fields) AS field, unnest(types) AS type, generate_subscripts(fields, 1) AS place
  FROM (
    SELECT DISTINCT
      json_keys(json) AS fields,
      -- A whole number that is no bigint counts as text, which keeps its digits.
      list_transform(json_extract(json, '$.*'), lambda cell: CASE
        WHEN NOT regexp_full_match(cell, '-?[0-9]+') THEN json_type(cell)
        WHEN TRY_CAST(CAST(cell AS VARCHAR) AS BIGINT) IS NULL THEN 'VARCHAR'
        ELSE 'BIGINT'
      END) AS types
    FROM (
      SELECT IF(json_valid(json) AND regexp_matches(json, '^\s*\{'), json,
        error(filename || ': a line holds no JSON object; write one whole object on each line: ' || left(json, 80))) AS json
      FROM {{include "json lines" . | indent 6}}
    )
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
