WITH
counts AS (
  {{include "union" .Counts | indent 2}}
  UNION ALL
  SELECT name, 'before', amount FROM {{.State}} WHERE kind = 'source rows' AND name IN ({{literals .Aliases | indent 2}})
),
measures AS (
  SELECT
    subject,
    CAST(coalesce(sum(IF(measure = 'now', amount, NULL)), 0) AS BIGINT) AS rows_now,
    coalesce(max(IF(measure = 'before', amount, NULL)), max(IF(measure = 'enriched', amount, NULL)), 0) AS rows_before,
    coalesce(max(IF(measure = 'expired', amount, NULL)), 0) AS expired,
    max(IF(measure = 'enriched', amount, NULL)) AS enriched
  FROM counts
  GROUP BY subject
),
-- Enriched rows from before a table's oldest mark have expired. Rows that its `where` hides are taken to expire at the same rate.
losses AS (
  SELECT *, CAST(round(expired * coalesce(rows_before * 1e0 / nullif(enriched, 0), 1)) AS BIGINT) AS rows_expired FROM measures
)
SELECT
  CAST('source rows' AS VARCHAR) AS guard,
  CAST(subject AS VARCHAR) AS subject,
  rows_before - rows_now AS found,
{{- with .Percent}}
  {{template "share" (pair "rows_before" .)}} AS most,
{{- else}}
  -- A table may lose a tenth of its rows or 100, and besides up to a half from its oldest end, but never all.
  IF(rows_now = 0, 0, greatest(100, {{template "share" (pair "rows_before" "10")}}) + IF(2 * rows_expired > rows_before, 0, rows_expired)) AS most,
{{- end}}
  rows_before AS out_of,
  rows_now AS recorded
FROM losses

{{- define "row count" -}}
SELECT {{literal .Alias}} AS subject, '{{.Measure}}' AS measure, {{or .Amount "count(*)"}} AS amount
FROM {{.Rows.From}} AS source
{{- range .Rows.Conditions}}
WHERE {{.}}
{{- end}}
{{- end}}

{{- define "is of table"}}table_id = {{.}}{{end}}
{{- define "rows of days"}}CAST(sum(row_count) AS BIGINT){{end}}
{{- define "is not true"}}NOT coalesce(({{.}}), false){{end}}
{{- define "is before oldest mark"}}{{.Column.SQL}} < {{.Oldest}}{{end}}
{{- define "least mark"}}(SELECT min({{.Column.SQL}}) FROM {{.Source}} AS source){{end}}
