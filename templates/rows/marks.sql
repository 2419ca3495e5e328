{{/* Each table's new mark, and how its rows compare with those that the last run read. */}}

{{define "no day to reread"}}false AS rereads_days, NULL AS reread_from, NULL AS reread_to{{end}}

{{define "marks of all rows" -}}
SELECT table_id, max_by(newest, utc_day) AS mark, min_by(oldest, utc_day) AS oldest_mark, true AS has_new_rows,
  {{template "no day to reread"}}
FROM {{.Days}}
GROUP BY table_id
{{- end}}

{{define "marks without counting" -}}
SELECT days.table_id, coalesce(newest, previous.mark) AS mark, NULL AS oldest_mark, newest IS NOT NULL AS has_new_rows,
  {{template "no day to reread"}}
FROM {{.Days}} AS days
LEFT JOIN {{.PreviousMarks}} AS previous ON previous.table_id = days.table_id
{{- end}}

{{define "both counts" -}}
SELECT table_id, utc_day, is_new, oldest, newest, row_count, checksum FROM {{.Days}}
UNION ALL
SELECT table_id, utc_day, 0, NULL, NULL, -row_count, -checksum FROM {{.PreviousDays}}
{{- end}}

{{define "compared days" -}}
SELECT
  table_id,
  utc_day,
  min_by(oldest, is_new) FILTER (WHERE oldest IS NOT NULL) AS oldest,
  max_by(newest, is_new) FILTER (WHERE newest IS NOT NULL) AS newest,
  max(is_new) = 1 AS has_new_rows,
  sum(IF(is_new = 0, row_count, 0)) <> 0 OR sum(IF(is_new = 0, checksum, 0)) <> 0 AS differs
FROM {{.}}
GROUP BY table_id, utc_day
{{- end}}

{{define "marks of compared days" -}}
SELECT
  table_id,
  max_by(newest, utc_day) FILTER (WHERE newest IS NOT NULL) AS mark,
  min_by(oldest, utc_day) FILTER (WHERE oldest IS NOT NULL) AS oldest_mark,
  bool_or(has_new_rows) AS has_new_rows,
  bool_or(differs) AS rereads_days,
  min_by(oldest, utc_day) FILTER (WHERE differs AND oldest IS NOT NULL) AS reread_from,
  max_by(newest, utc_day) FILTER (WHERE differs AND newest IS NOT NULL) AS reread_to
FROM {{.}}
GROUP BY table_id
{{- end}}

{{define "reread days" -}}
SELECT table_id, coalesce(utc_day, {{template "day without time"}}) AS utc_day
FROM {{.}}
WHERE differs
{{- end}}
