-- {{.Alias}}: {{if .Count}}its rows by UTC day, and its newest time{{else}}its newest time{{end}}.
SELECT
  {{.Number}} AS table_id,
{{- if .Count}}
  {{floor (printf "(%s)" .Seconds) 86400}} AS utc_day,
  count(*) AS row_count,
  count(CASE WHEN {{with .Previous}}{{$.Time}} <= {{.}} OR {{end}}{{.Time}} IS NULL THEN 1 END) AS old_rows,
  CAST(max({{.Time}}) AS VARCHAR) AS newest
FROM {{.Source}} AS source
GROUP BY 2
{{- else}}
  CAST(0 AS BIGINT) AS utc_day,
  CAST(NULL AS BIGINT) AS row_count,
  CAST(NULL AS BIGINT) AS old_rows,
  CAST(max({{.Time}}) AS VARCHAR) AS newest
FROM {{.Source}} AS source
{{- with .Previous}}
WHERE {{$.Time}} > {{.}}
{{- end}}
{{- end}}
