-- Each table's new mark, and how its rows up to the previous mark compare with the previous count.
SELECT
  table_id,
  coalesce(max_by(newest, utc_day), max(previous_mark)) AS mark,
  count(newest) > 0 AND coalesce(sum(row_count - old_rows) > 0, true) AS has_new_rows,
  coalesce(bool_or(old_rows > counted), false) AS has_late_rows,
  coalesce(bool_or(coalesce(old_rows, 0) < counted), false) AS has_lost_rows
FROM (
  SELECT table_id, utc_day, max(newest) AS newest, max(previous_mark) AS previous_mark,
    sum(row_count) AS row_count, sum(old_rows) AS old_rows, sum(counted) AS counted
  FROM (
    SELECT table_id, utc_day, newest, CAST(NULL AS VARCHAR) AS previous_mark, row_count, old_rows, {{if .Compare}}0{{else}}CAST(NULL AS BIGINT){{end}} AS counted
    FROM {{indent 4 .Days}}
{{- if .Compare}}
    UNION ALL
    SELECT table_id, utc_day, NULL, NULL, NULL, NULL, amount FROM {{.State}} WHERE kind = 'day'
{{- else if .State}}
    UNION ALL
    SELECT table_id, NULL, NULL, detail, NULL, NULL, NULL FROM {{.State}} WHERE kind = 'mark'
{{- end}}
  )
  GROUP BY table_id, utc_day
)
GROUP BY table_id
