WITH
facts (kind, name, table_id, amount, detail) AS (
  VALUES{{range $i, $row := .Facts}}{{comma $i}}
    ('{{.Kind}}', {{literal .Name}}, {{.Table}}, {{.Amount}}, {{literal .Detail}}){{end}}
),
{{- if .HasPrevious}}
earlier_runs AS (
  SELECT * FROM {{.Stored}} WHERE kind = 'run' ORDER BY amount DESC LIMIT {{.KeptRuns}}
),
{{- end}}
{{- if .Measures.Marks}}
marks AS (
  {{indent 2 .Measures.Marks}}
),
{{- end}}
{{- with .Counts}}
counts AS (
  {{include "union" . | indent 2}}
),
{{- end}}
recorded AS (
  SELECT
    {{include "state columns" . | indent 4}}
  FROM facts
  UNION ALL
  SELECT 'baseline', {{literal .Digest}}, NULL, NULL, NULL, NULL, NULL, '{{.Quality}}',
    {{if .Incremental}}(SELECT max("time") FROM {{.Stored}} WHERE kind = 'baseline'){{else}}{{.Clock}}{{end}}
  UNION ALL
  SELECT 'run', {{literal .RunID}}, NULL, NULL, NULL, NULL, {{if .HasPrevious}}(SELECT coalesce(max(amount), 0) + 1 FROM earlier_runs){{else}}1{{end}},
    {{literal .RunJSON}}, {{.Clock}}
{{- if .HasPrevious}}
  UNION ALL
  SELECT kind, name, NULL, NULL, NULL, NULL, amount, detail, "time" FROM earlier_runs
{{- end}}
{{- if .CarriesOutputs}}
  UNION ALL
  SELECT kind, name, NULL, NULL, NULL, NULL, NULL, detail, NULL
  FROM {{.Stored}}
  WHERE kind IN ('output', 'backing') AND kind || ' ' || name NOT IN (SELECT kind || ' ' || name FROM facts)
{{- end}}
{{- with .Columns}}
  UNION ALL
  SELECT 'columns', NULL, table_id, NULL, NULL, NULL, NULL, digest, NULL FROM {{.}}
{{- end}}
{{- if .Measures.Marks}}
  UNION ALL
  SELECT 'mark', NULL, table_id, NULL, NULL, NULL, NULL, mark, NULL FROM marks WHERE mark IS NOT NULL
{{- end}}
{{- with .Measures.Days}}
  UNION ALL
  SELECT 'day', NULL, table_id, utc_day, NULL, NULL, CAST(sum(row_count) AS BIGINT), CAST(sum(checksum) AS VARCHAR), NULL
  FROM {{.}}
  GROUP BY table_id, utc_day
{{- end}}
{{- with .Stamp}}
  UNION ALL
  SELECT 'stamp', NULL, NULL, NULL, NULL, NULL, NULL, NULL, {{.}}
{{- end}}
{{- if and .HasPrevious .SkippedIDs}}
  UNION ALL
  SELECT kind, name, NULL, NULL, NULL, NULL, amount, NULL, NULL
  FROM {{.Stored}}
  WHERE kind IN ('group values', 'group contacts') AND name IN ({{literals .SkippedIDs}})
{{- end}}
{{- range .Measures.Ties}}
  UNION ALL
  SELECT 'tie', {{literal .ID}}, NULL, NULL, NULL, NULL, NULL, group_id, NULL FROM {{.Table}}
{{- end}}
{{- with .Measures.Forgotten}}
  UNION ALL
  SELECT 'forgotten', NULL, NULL, NULL, NULL, NULL, ({{.}}), NULL, NULL
{{- end}}
{{- if .Counts}}
  UNION ALL
  SELECT kind, name, table_id, NULL, key_type, group_size, amount, NULL, NULL FROM counts
{{- end}}
)
SELECT {{.Format}} AS format_version, *, count(*) OVER () AS state_rows
FROM recorded

{{- define "state columns" -}}
CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time"
{{- end}}

{{- define "no state" -}}
WITH
facts (kind, name, table_id, amount, detail) AS (VALUES (NULL, NULL, NULL, NULL, NULL))
SELECT
  0 AS format_version,
  {{include "state columns" . | indent 2}},
  CAST(0 AS BIGINT) AS state_rows
FROM facts
WHERE false
{{- end}}

{{- define "histogram rows" -}}
SELECT CAST('histogram' AS VARCHAR) AS kind, CAST({{literal .ID}} AS VARCHAR) AS name, table_id, key_type, group_size, amount
FROM {{.Table}}
{{- end}}

{{- define "row counts" -}}
SELECT CAST('rows before' AS VARCHAR) AS kind, CAST({{literal .Name}} AS VARCHAR) AS name, 0 AS table_id, 0 AS key_type,
  CAST(0 AS BIGINT) AS group_size, count(*) AS amount
FROM {{.Published}}
UNION ALL
SELECT 'rows added', {{literal .Name}}, 0, 0, 0, count(*) FROM {{.Staged}}
{{- end}}
