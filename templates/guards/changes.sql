WITH
previous (ids) AS (
  {{indent 2 .Previous}}
),
changed AS (
  SELECT count(DISTINCT previous_id) AS ids FROM {{.Changes}}{{if not .Percent}} WHERE kind <> 'removed'{{end}}
)
SELECT
  CAST('changed ids' AS VARCHAR) AS guard,
  CAST({{literal .ID}} AS VARCHAR) AS subject,
  changed.ids AS found,
  {{with .Percent}}{{template "share" (pair "previous.ids" .)}}{{else}}greatest(1000, {{template "share" (pair "previous.ids" "20")}}){{end}} AS most,
  previous.ids AS out_of,
  CAST(0 AS BIGINT) AS recorded
FROM changed
CROSS JOIN previous

{{- define "share"}}CAST(floor({{.First}} * {{.Second}} / 100e0) AS BIGINT){{end}}
{{- define "count groups of histogram"}}SELECT CAST(coalesce(sum(amount), 0) AS BIGINT) FROM {{.}} WHERE table_id = 0 AND key_type = 0{{end}}
