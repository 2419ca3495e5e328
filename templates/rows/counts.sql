{{/* What a run asks about each table's rows, for its summary and its guards. */}}

{{define "count rows" -}}
SELECT {{.Table.Number}} AS table_id, '' AS id_name, count(*) AS row_count
FROM {{.From}} AS source
{{- range .Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{define "count lacking ids" -}}
SELECT{{range $i, $id := .IDs}}{{comma $i}}
  count(*) - count({{name $id}}) AS {{name $id}}{{end}}
FROM {{.From}}
{{- end}}

{{define "counts by id" -}}
SELECT {{.Number}}, ids.id_name, CASE ids.id_name{{range .IDs}}
  WHEN {{literal .}} THEN counts.{{name .}}{{end}}
END
FROM {{.From}} AS counts
CROSS JOIN UNNEST(ARRAY[{{literals .IDs}}]) AS ids (id_name)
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
