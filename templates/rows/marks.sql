{{/* Each table's new mark, and how its rows compare with those that the last run read. */}}

{{define "no day to reread"}}false AS rereads_days, NULL AS reread_from, NULL AS reread_to{{end}}

{{define "marks of all rows" -}}
SELECT table_id, max_by(newest, utc_day) AS mark, true AS has_new_rows, {{template "no day to reread"}}
FROM {{.Days}}
GROUP BY table_id
{{- end}}

{{define "marks without counting" -}}
SELECT days.table_id, coalesce(newest, previous.mark) AS mark, newest IS NOT NULL AS has_new_rows,
  {{template "no day to reread"}}
FROM {{.Days}} AS days
LEFT JOIN {{.PreviousMarks}} AS previous ON previous.table_id = days.table_id
{{- end}}

{{define "both counts" -}}
SELECT table_id, utc_day, oldest, newest, row_count, old_rows, 0 AS previous_rows FROM {{.Days}}
UNION ALL
SELECT table_id, utc_day, NULL, NULL, 0, 0, row_count FROM {{.PreviousDays}}
{{- end}}

{{define "compared days" -}}
SELECT table_id, utc_day, max(oldest) AS oldest, max(newest) AS newest,
  sum(row_count - old_rows) AS new_rows, sum(old_rows - previous_rows) AS gained_rows
FROM {{.}}
GROUP BY table_id, utc_day
{{- end}}

{{define "marks of compared days" -}}
SELECT
  table_id,
  max_by(newest, utc_day) FILTER (WHERE newest IS NOT NULL) AS mark,
  bool_or(new_rows > 0) AS has_new_rows,
  bool_or(gained_rows <> 0) AS rereads_days,
  min_by(oldest, utc_day) FILTER (WHERE gained_rows <> 0 AND oldest IS NOT NULL) AS reread_from,
  max_by(newest, utc_day) FILTER (WHERE gained_rows <> 0 AND newest IS NOT NULL) AS reread_to
FROM {{.}}
GROUP BY table_id
{{- end}}

{{define "reread days" -}}
SELECT table_id, coalesce(utc_day, {{template "day without time"}}) AS utc_day
FROM {{.}}
WHERE gained_rows <> 0
{{- end}}
