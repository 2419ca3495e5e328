{{/* Unlike the JSON reader, the CSV reader takes a BOM. JSON never holds this delimiter, so a line is one cell. */}}
{{define "json objects" -}}
{{if .Form -}}
SELECT CAST(json AS VARCHAR) AS json, {{template "file"}} FROM read_json_objects(
  {{.Paths}},
  format = {{literal .Form}}, {{template "file options"}}, {{template "compression" .}}
)
{{- else -}}
SELECT * FROM read_csv(
  {{.Paths}},
  auto_detect = false, header = false, {{template "file options"}}, {{template "compression" .}},
  delim = chr(1), quote = '', escape = '', comment = '', strict_mode = false, max_line_size = 16777216, columns = {'json': 'VARCHAR'}
)
WHERE regexp_matches(json, '\S')
{{- end}}
{{- end}}

{{define "is json object"}}(json_valid(json) AND regexp_matches(json, '^\s*\{')){{end}}

{{/* A row without a field stands for the lines that hold no object. */}}
{{define "json fields" -}}
SELECT file, field, string_agg(DISTINCT type, ' ') FILTER (WHERE type <> 'NULL')
FROM (
  SELECT file, unnest(fields) AS field, unnest(types) AS type, generate_subscripts(fields, 1) AS place
  FROM (
    SELECT DISTINCT
      file,
      coalesce(json_keys(object), [NULL]) AS fields,
      -- A whole number that is no bigint counts as text, which keeps its digits.
      list_transform(json_extract(object, '$.*'), lambda cell: CASE
        WHEN NOT regexp_full_match(cell, '-?[0-9]+') THEN json_type(cell)
        WHEN TRY_CAST(CAST(cell AS VARCHAR) AS BIGINT) IS NULL THEN 'VARCHAR'
        ELSE 'BIGINT'
      END) AS types
    FROM (
      SELECT {{template "file"}} AS file, CASE WHEN {{template "is json object"}} THEN json END AS object
      FROM (
        {{indent 8 .}}
      )
    )
  )
)
GROUP BY file, field
ORDER BY min(place), field, file
{{- end}}

{{define "json non-object"}}SELECT coalesce(json, 'null') FROM ({{.}}) WHERE {{template "is json object"}} IS NOT TRUE LIMIT 1{{end}}

{{define "is json key"}}regexp_matches({{.}}, '^("|-?[0-9]+$)'){{end}}

{{/* The longest cell of each JSON type that is no key value, with its file. */}}
{{define "json non-keys" -}}
SELECT first(file ORDER BY length(cell) DESC, cell, file), first(cell ORDER BY length(cell) DESC, cell, file)
FROM (
  SELECT {{template "file"}} AS file, CAST(unnest(json_extract(json, {{template "paths" .Pointers}})) AS VARCHAR) AS cell
  FROM ({{.Objects}})
)
WHERE cell <> 'null' AND NOT {{template "is json key" "cell"}}
GROUP BY json_type(cell)
ORDER BY json_type(cell)
{{- end}}

{{define "json rows" -}}
SELECT{{range $column := .Columns}}
  CAST(coalesce({{range $i, $cell := .Cells}}{{if $i}}, {{end}}
    {{- if $column.KeysOnly -}}
      CASE WHEN {{template "is json key" printf "json_extract(json, %s)" (literal (index $column.Pointers $i))}} THEN cells[{{$cell}}] END
    {{- else}}cells[{{$cell}}]{{end}}
  {{- end}}) AS {{.Type}}) AS {{name .Name}},{{end}}
  {{template "file"}}
FROM (
  SELECT *, json_extract_string(json, {{template "paths" .Pointers}}) AS cells
  FROM (
    {{indent 4 .Objects}}
  )
)
{{- end}}
