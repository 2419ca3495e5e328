-- {{.Alias}}
SELECT
  {{.Number}} AS table_id,
  {{template "utc day" .}} AS utc_day,
  count(*) AS row_count,
{{- if .CountsOldRows}}
  count(*) FILTER (
    WHERE {{.Column.SQL}} <= {{.Previous}}
      OR {{.Column.SQL}} IS NULL
  ) AS old_rows,
  {{template "oldest mark" .}} AS oldest,
{{- end}}
  {{template "newest mark" .}} AS newest
FROM {{.Source}} AS source
GROUP BY 2

{{- define "newest of new rows" -}}
-- {{.Alias}}
SELECT
  {{.Number}} AS table_id,
  CAST(NULL AS BIGINT) AS utc_day,
  CAST(NULL AS BIGINT) AS row_count,
  {{template "newest mark" .}} AS newest
FROM {{.Source}} AS source
WHERE {{.Column.SQL}} > {{.Previous}}
{{- end}}

{{- define "top row" -}}
SELECT * FROM {{.Source}} AS source
ORDER BY {{range $i, $cell := .Cells}}{{if $i}}, {{end}}{{.SQL}} DESC NULLS LAST{{end}}
LIMIT 1
{{- end}}

{{- define "cells of top row" -}}
-- {{.Alias}}: its incremental columns are recorded, but can't tell new rows from old.
SELECT
  {{.Number}} AS table_id,
  CAST(0 AS BIGINT) AS utc_day,
  CAST(NULL AS BIGINT) AS row_count,
  {{range $i, $cell := .Cells}}{{if $i}}
    || ', ' || {{end}}coalesce({{template "text" $cell}}, 'NULL'){{end}} AS newest
FROM {{.Source}} AS source
{{- end}}
