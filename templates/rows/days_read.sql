{{/* What the state records of each table with a mark. */}}

{{define "days of rows read" -}}
-- {{.Alias}}
SELECT
  {{.Number}} AS table_id,
  {{template "utc day" .}} AS utc_day,
  count(*) AS row_count,
  {{include "checksum" .Hashed | indent 2}} AS checksum
FROM {{.Source}} AS source
GROUP BY 2
{{- end}}

{{define "days of tables"}}SELECT table_id, utc_day, row_count, checksum FROM {{.Days}} WHERE table_id IN ({{numbers .Numbers}}){{end}}

{{define "days not read again" -}}
SELECT table_id, utc_day, row_count, checksum
FROM {{.Days}}
WHERE table_id = {{.Number}} AND NOT coalesce(coalesce(utc_day, {{template "day without time"}}) IN ({{.DaysToReread}}), false)
{{- end}}

{{define "newest remembered mark" -}}
SELECT {{.Number}} AS table_id, {{template "newest mark" .}} AS mark
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{define "marks of other tables"}}SELECT table_id, mark FROM {{.Marks}} WHERE table_id NOT IN ({{numbers .Numbers}}){{end}}
