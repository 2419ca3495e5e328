{{/* A script can't branch, so it fails where the runner would choose another way. */}}

{{define "is in schema" -}}
{{if can.MixedCaseNames}}table_catalog = {{currentCatalog}} AND lower(table_schema){{else}}table_schema{{end}} = {{literal .}}
{{- end}}

{{define "assert no commit" -}}
-- An interrupted run must be finished before another starts.
SELECT {{fail (printf "table_name || %s" (literal " exists: a run was interrupted while it published. Run `idunify run` to finish it."))}}
FROM information_schema.tables
WHERE {{template "is in schema" .Schema}} AND table_name = {{literal .Name}}
{{- end}}

{{define "assert no strangers" -}}
-- Only tables that idunify created may be replaced.
SELECT {{fail (printf "table_name || %s" (literal " was not created by idunify, so it is left alone. Rename it, or use another schema."))}}
{{- if can.ListComments}}
FROM {{tableComments}}
WHERE catalog_name = {{currentCatalog}} AND {{if can.MixedCaseNames}}lower(schema_name){{else}}schema_name{{end}} = {{literal .Schema}}
  AND coalesce(comment, '') <> {{literal .Comment}}
{{- else}}
FROM information_schema.tables
WHERE {{template "is in schema" .Schema}}
  AND table_name NOT IN (SELECT name FROM {{.State}} WHERE kind = 'output')
{{- end}}
  AND lower(table_name) IN ({{range $i, $name := .Names}}{{comma $i}}
    {{literal $name}}{{end}}
  )
{{- end}}

{{define "assert published" -}}
-- This script builds on the tables of an earlier run.
SELECT {{fail (printf "%s || wanted || %s" (literal "there is no earlier run to build on: ") (literal " is missing. Run the full script."))}}
FROM (VALUES {{range $i, $name := .Names}}{{if $i}}, {{end}}({{literal $name}}){{end}}) AS outputs (wanted)
WHERE wanted NOT IN (SELECT table_name FROM information_schema.tables WHERE {{template "is in schema" .Schema}})
{{- end}}

{{define "assert format" -}}
-- A state that a newer idunify wrote is left alone.
SELECT {{fail (printf "%s || CAST(format_version AS VARCHAR)" (literal "upgrade idunify and compile again: the state has format "))}}
FROM {{.State}}
WHERE format_version > {{.Format}}
{{- end}}

{{define "assert baseline" -}}
-- The last run must have been a whole one, of this config and these source columns.
SELECT {{fail (printf "reason || %s" (literal ". Run the full script."))}}
FROM (
  SELECT 'there is no whole earlier run of this config' AS reason
  FROM {{.State}}
  HAVING count(CASE WHEN kind = 'baseline' AND name = {{literal .Digest}} AND detail IN ('exact'{{if .AppendOnly}}, 'append-only'{{end}}) THEN 1 END) = 0
    OR count(*) <> max(state_rows)
  UNION ALL
  SELECT 'the columns of table ' || CAST(table_id AS VARCHAR) || ' have changed'
  FROM (
    {{indent 4 .ColumnDigests}}
    EXCEPT
    SELECT table_id, detail FROM {{.State}} WHERE kind = 'columns'
  )
)
{{- end}}

{{define "assert only new rows" -}}
-- Late and deleted rows call for reading a table whole.
SELECT {{fail (printf "'table ' || CAST(table_id AS VARCHAR) || IF(has_lost_rows, ' has deleted rows', ' has late rows') || %s" (literal ". Run the full script."))}}
FROM {{.}}
WHERE has_late_rows OR has_lost_rows
{{- end}}
