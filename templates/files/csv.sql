{{/* Nothing is left to DuckDB's guesses, which drop and retype rows. */}}
{{define "csv options" -}}
{{.Paths}},
  auto_detect = false, header = false, skip = {{.Skip}}, {{template "file options"}},
  delim = {{literal .Delimiter}}, {{if .IsQuoting}}quote = '"', escape = '"'{{else}}quote = '', escape = ''{{end}}, comment = '', {{template "compression" .}}
{{- end}}
{{define "csv columns"}}{{range $i, $name := .Columns}}{{if $i}}, {{end}}{{literal $name}}: 'VARCHAR'{{end}}{{end}}

{{define "csv rows" -}}
{{$reader := "tidy csv"}}{{if .IsUntidy}}{{$reader = "untidy csv"}}{{end -}}
{{if .RepeatedHeader -}}
SELECT * FROM (
  {{include $reader . | indent 2}}
)
WHERE lower(regexp_replace(concat({{names .Columns}}), '[\x{FEFF}" \r\n]', '', 'g')) <> {{literal .RepeatedHeader}}
{{- else}}{{include $reader .}}{{end}}
{{- end}}

{{define "tidy csv" -}}
SELECT * FROM read_csv(
  {{template "csv options" .}},
  {{with .LineEnd}}new_line = {{literal .}}, {{end}}columns = { {{- template "csv columns" . -}} }
)
{{- end}}

{{/* Without strict mode a ragged row passes, so it is caught here: only a cell that is missing reads as NULL. */}}
{{define "untidy csv" -}}
{{$first := name (index .Columns 0)}}{{$last := name (index .Columns (add (len .Columns) -1)) -}}
SELECT {{range .Columns}}nullif({{name .}}, '') AS {{name .}}, {{end}}{{template "file"}}
FROM read_csv(
  {{template "csv options" .}},
  strict_mode = false, null_padding = true, parallel = false, nullstr = chr(1),
  columns = { {{- template "csv columns" .}}, 'idunify: extra': 'VARCHAR'}
)
WHERE CASE
  WHEN "idunify: extra" <> '' THEN error('idunify: a row has more cells than the header; quote cells that hold the delimiter. It starts: ' || left({{$first}}, 200))
  WHEN {{$last}} IS NOT NULL THEN true
  WHEN regexp_full_match(concat({{names .Columns}}), '\s*') THEN false
  ELSE error('idunify: a row has fewer cells than the header; give each row a cell for each column. It starts: ' || left({{$first}}, 200))
END
{{- end}}
