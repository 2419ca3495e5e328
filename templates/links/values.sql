{{/* A table's way from cells to key values. Rows are grouped first, so each combination of cells is normalized and tested once. */}}

{{define "cells" -}}
SELECT
{{- range $i, $column := .Columns}}{{comma $i}}
  {{template "aliased" $column}}
{{- end}},
  {{template "seconds" .FirstTime}} AS first_seen_at,
  {{template "seconds" .LastTime}} AS last_seen_at
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
GROUP BY {{numbers .Positions}}
{{- end}}

{{define "computed columns" -}}
SELECT
{{- range .Columns}}
  {{include "aliased" . | indent 2}},
{{- end}}
  first_seen_at,
  last_seen_at
FROM {{.From}} AS source
{{- range .Joins}}
{{.}}
{{- end}}
{{- end}}

{{define "earliest"}}min({{.}}){{end}}
{{define "latest"}}max({{.}}){{end}}
