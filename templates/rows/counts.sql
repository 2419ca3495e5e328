{{/* What a run asks about each table's rows, for its summary and its guards. */}}

{{define "count rows" -}}
SELECT {{.Number}} AS table_id, {{literal .ID}} AS id_name, count(*) AS row_count
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{define "lacks id"}}{{.}} IS NULL{{end}}

{{define "gains of days" -}}
SELECT days.table_id, CAST(sum(greatest(days.row_count - coalesce(previous.row_count, 0), 0)) AS BIGINT)
FROM (SELECT table_id, utc_day, sum(row_count) AS row_count FROM {{.Days}} GROUP BY table_id, utc_day) AS days
LEFT JOIN ({{.PreviousDays}}) AS previous
  ON previous.table_id = days.table_id
  AND coalesce(previous.utc_day, {{template "day without time"}}) = coalesce(days.utc_day, {{template "day without time"}})
GROUP BY days.table_id
{{- end}}

{{define "has rows"}}SELECT count(*) > 0 FROM {{.}}{{end}}
{{define "count published rows"}}SELECT count(*), count(*) - count({{name .ID}}) FROM {{.Table}}{{end}}
