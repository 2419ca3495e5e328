-- The state after this run. docs/state.md describes its rows.
SELECT {{.Format}} AS format_version, *, count(*) OVER () AS state_rows
FROM (
  SELECT {{template "state columns"}}
  FROM (VALUES{{range $i, $row := .Rows}}{{comma $i}}
    ('{{.Kind}}', {{literal .Name}}, {{.Table}}, {{.Amount}}, {{literal .Detail}}){{end}}
  ) AS facts (kind, name, table_id, amount, detail)
  UNION ALL
  SELECT 'baseline', {{literal .Digest}}, NULL, NULL, NULL, NULL, NULL, '{{.Baseline}}',
    {{- if .Incremental}} (SELECT max("time") FROM {{.Previous}} WHERE kind = 'baseline'){{else}} {{.Now}}{{end}}
  UNION ALL
  SELECT 'run', {{literal .RunID}}, NULL, NULL, NULL, NULL,
    {{- if .Previous}} (SELECT coalesce(max(amount), 0) + 1 FROM {{.Previous}} WHERE kind = 'run'){{else}} 1{{end}}, {{literal .Run}}, {{.Now}}
{{- if .Previous}}
  UNION ALL
  SELECT * FROM (
    SELECT kind, name, table_id, utc_day, key_type, group_size, amount, detail, "time"
    FROM {{.Previous}} WHERE kind = 'run' ORDER BY amount DESC LIMIT {{.KeptRuns}}
  )
{{- if not can.ListComments}}
  UNION ALL
  SELECT DISTINCT 'output', name, NULL, NULL, NULL, NULL, NULL, NULL, NULL
  FROM {{.Previous}} WHERE kind = 'output' AND name NOT IN ({{range $i, $name := .Outputs}}{{if $i}}, {{end}}{{literal $name}}{{end}})
{{- end}}
{{- end}}
{{- with .ColumnDigests}}
  UNION ALL
  SELECT 'columns', NULL, table_id, NULL, NULL, NULL, NULL, digest, NULL
  FROM (
    {{indent 4 .}}
  )
{{- end}}
{{- if .Days}}
  UNION ALL
  SELECT 'mark', NULL, table_id, NULL, NULL, NULL, NULL, mark, NULL FROM {{indent 2 .Marks}} WHERE mark IS NOT NULL
  UNION ALL
  SELECT 'day', NULL, table_id, utc_day, NULL, NULL, row_count, NULL, NULL FROM {{indent 2 .Days}} WHERE row_count IS NOT NULL
{{- end}}
{{- with .Counts}}
  UNION ALL
  SELECT kind, name, table_id, NULL, key_type, group_size, amount, NULL, NULL FROM {{indent 2 .}}
{{- end}}
)

{{- define "state columns" -}}
CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
    CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
    CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time"
{{- end}}

{{- define "no state" -}}
SELECT 0 AS format_version, {{template "state columns"}}, CAST(0 AS BIGINT) AS state_rows
FROM (VALUES (NULL, NULL, NULL, NULL, NULL)) AS facts (kind, name, table_id, amount, detail)
WHERE false
{{- end}}

{{- define "histogram rows" -}}
SELECT CAST('histogram' AS VARCHAR) AS kind, CAST({{literal .Name}} AS VARCHAR) AS name, table_id, key_type, group_size, amount FROM {{.Histogram}}
{{- end}}

{{- define "row counts" -}}
SELECT CAST(kind AS VARCHAR) AS kind, CAST({{literal .Name}} AS VARCHAR) AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size,
  (SELECT count(*) FROM {{.Published}}) + IF(kind = 'rows after', (SELECT count(*) FROM {{.Staged}}), 0) AS amount
FROM (VALUES 'rows before', 'rows after') AS kinds (kind)
{{- end}}
