{{/* Each table's new mark, and how its rows compare with those that the last run read. */}}

{{define "marks of all rows" -}}
SELECT table_id, max_by(newest, utc_day) AS mark, true AS has_new_rows, false AS has_late_rows, false AS has_lost_rows
FROM {{.Days}}
GROUP BY table_id
{{- end}}

{{define "marks without counting" -}}
SELECT days.table_id, coalesce(newest, previous.mark) AS mark, newest IS NOT NULL AS has_new_rows, false AS has_late_rows, false AS has_lost_rows
FROM {{.Days}} AS days
LEFT JOIN {{.PreviousMarks}} AS previous ON previous.table_id = days.table_id
{{- end}}

{{define "both counts" -}}
SELECT table_id, utc_day, newest, row_count, old_rows, 0 AS previous_rows FROM {{.Days}}
UNION ALL
SELECT table_id, utc_day, NULL, 0, 0, row_count FROM {{.PreviousDays}}
{{- end}}

{{define "compared days" -}}
SELECT table_id, utc_day, max(newest) AS newest, sum(row_count - old_rows) AS new_rows, sum(old_rows - previous_rows) AS gained_rows
FROM {{.}}
GROUP BY table_id, utc_day
{{- end}}

{{define "marks of compared days" -}}
SELECT
  table_id,
  max_by(newest, utc_day) AS mark,
  bool_or(new_rows > 0) AS has_new_rows,
  bool_or(gained_rows > 0) AS has_late_rows,
  bool_or(gained_rows < 0) AS has_lost_rows
FROM {{.}}
GROUP BY table_id
{{- end}}

{{define "late days" -}}
SELECT table_id, coalesce(utc_day, {{template "day without time"}}) AS utc_day
FROM {{.}}
WHERE gained_rows > 0
{{- end}}
