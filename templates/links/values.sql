{{/* A table's way from cells to key values. Rows are grouped first, so each combination of cells is normalized and tested once. */}}

{{define "cells" -}}
SELECT
{{- range $i, $column := .Columns}}{{comma $i}}
  {{include "aliased" $column | indent 2}}
{{- end}},
{{- if .IsNumbered}}
  row_number() OVER () AS combination,
{{- end}}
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
{{- if .IsNumbered}}
  combination,
{{- end}}
  first_seen_at,
  last_seen_at
FROM {{.From}} AS source
{{- range .Joins}}
{{.}}
{{- end}}
{{- end}}

{{define "regrouped elements" -}}
SELECT
{{- range .Columns}}
  {{if .IsArray}}{{filter (printf "array_agg(%s)" (name .Name)) (lambda "item" "item IS NOT NULL")}}{{else}}min({{name .Name}}){{end}} AS {{name .Name}},
{{- end}}
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at
FROM {{.From}}
GROUP BY combination
{{- end}}

{{define "side by side"}}{{zip (print .From) (identifiers .Scalars) (identifiers .Arrays)}}{{end}}

{{define "stored rows" -}}
SELECT {{list .Columns}}
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{define "rows that count"}}SELECT * FROM {{.Table}} AS source
WHERE {{.Condition}}{{end}}

{{define "earliest"}}min({{.}}){{end}}
{{define "latest"}}max({{.}}){{end}}
