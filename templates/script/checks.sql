{{/* A script can't branch, so it fails where a run would choose another way. Each of these selects a message for each problem. */}}

{{define "fail on problems"}}SELECT {{fail "message"}} FROM {{.}}{{end}}

{{define "fail on messages"}}SELECT {{fail "message"}}
FROM {{template "bracketed" .}} AS problems{{end}}

{{define "tables of schema" -}}
SELECT lower(table_name) AS table_name, table_type FROM {{informationSchema .Catalog "tables"}}
WHERE {{foldedName "table_schema"}} = {{literal .Name}}
{{- end}}

{{define "problem: a commit" -}}
SELECT table_name || ' exists: a run was interrupted while it published. Run `idunify run` to finish it.' AS message
FROM {{.Tables}}
WHERE table_name = {{literal .Commit}}
{{- end}}

{{define "problem: another form" -}}
SELECT table_name || ' is {{if .AsViews}}a table{{else}}a view{{end}}. Compile with another --publish, or have `idunify run --publish` change it.' AS message
FROM {{.Tables}}
WHERE table_type {{if .AsViews}}<>{{else}}={{end}} 'VIEW' AND table_name IN ({{literals .Replaced | indent 2}})
{{- end}}

{{define "problem: views of a run" -}}
SELECT name || ' is a view that `idunify run` made, which a full script can''t read. Use `idunify run --full-refresh`.' AS message
FROM {{.State}}
WHERE kind = 'backing' AND strpos(detail, {{literal .CopyPrefix}}) <> 1 AND name IN ({{literals .Replaced | indent 2}})
{{- end}}

{{define "problem: overwriting" -}}
SELECT 'an INSERT replaces the rows of a table here. Set insert_existing_partitions_behavior to APPEND, or use `idunify run`.' AS message
FROM {{.}}
HAVING count(*) < 2
{{- end}}

{{define "problem: strangers" -}}
SELECT table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.' AS message
{{- if .ByComment}}
FROM {{tableComments}}
WHERE catalog_name = {{currentCatalog}} AND {{foldedName "schema_name"}} = {{literal .Schema.Name}} AND coalesce(comment, '') <> {{literal .Comment}}
{{- else}}
FROM {{.Tables}}
WHERE table_name NOT IN (SELECT name FROM {{.State}} WHERE kind = 'output')
{{- end}}
  AND lower(table_name) IN ({{literals .Replaced | indent 2}})
{{- end}}

{{define "problem: missing tables" -}}
SELECT 'there is no earlier run to build on: ' || table_name || ' is missing. Run the full script.' AS message
FROM UNNEST(ARRAY[{{literals .Needed}}]) AS needed (table_name)
WHERE table_name NOT IN (SELECT table_name FROM {{.Tables}})
{{- end}}

{{define "problem: a newer format" -}}
SELECT 'upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR) AS message
FROM {{.State}}
WHERE format_version > {{.Format}}
{{- end}}

{{define "problem: no baseline" -}}
SELECT 'there is no whole earlier run of this config. Run the full script.' AS message
FROM {{.State}}
HAVING count(*) <> max(state_rows) OR count(*) FILTER (
  WHERE kind = 'baseline' AND name = {{literal .Digest}} AND format_version = {{.Format}}
    AND detail IN ('exact'{{if .AppendOnly}}, 'append-only'{{end}})
) = 0
{{- end}}

{{define "problem: changed columns" -}}
SELECT 'the columns of table ' || CAST(found.table_id AS VARCHAR) || ' have changed. Run the full script.' AS message
FROM {{.ColumnDigests}} AS found
LEFT JOIN {{.State}} AS recorded ON recorded.kind = 'columns' AND recorded.table_id = found.table_id
WHERE recorded.detail IS DISTINCT FROM found.digest
{{- end}}

{{define "problem: a record of erased people" -}}
SELECT 'people are forgotten here, which this script does not know. Compile it with --engine, or use `idunify run`.' AS message
FROM {{.Tables}}
WHERE table_name = {{literal .ForgottenName}}
{{- end}}

{{define "problem: other erased people" -}}
SELECT IF(kind = 'value', 'an earlier release wrote the record of erased people. Use `idunify run` once.',
  'people have been forgotten in a way that this script does not know. Compile it again with --engine.') AS message
FROM {{.Forgotten}}
WHERE key_name || ' ' || kind || ' ' || steps NOT IN (
  {{literals .Classes}}
)
{{- end}}

{{define "problem: lost erased people" -}}
SELECT {{literal (print .ForgottenName " has lost rows, so erased people could come back. Restore it.")}} AS message
FROM {{.State}}
WHERE kind = 'forgotten'{{if .Classes}} AND amount > (SELECT count(*) FROM {{.Forgotten}}){{end}}
{{- end}}

{{define "problem: unsettled values" -}}
SELECT {{literal (printf "%s did not converge in %d loops: " .Subject .Passes)}} || CAST(unsettled AS VARCHAR)
  || ' key values are unsettled. Nothing was published; compile with a larger --loops.' AS message
FROM {{.Count}}
WHERE unsettled > 0
{{- end}}

{{define "problem: a record elsewhere" -}}
SELECT 'people are forgotten in schema ' || lower(table_schema) || ', which may have the same sources. '
  || 'Use `idunify run --forgotten-from SCHEMA` once, or compile with --forgotten-from none.' AS message
FROM {{informationSchema .Schema.Catalog "tables"}}
WHERE {{foldedName "table_name"}} IN ({{literal .Record}}, {{literals .Enriched | indent 2}})
  AND lower(table_schema) <> {{literal .Schema.Name}}
  AND (SELECT count(*) FROM {{.State}}) = 0
GROUP BY table_schema
HAVING count(*) > 1 AND bool_or(lower(table_name) = {{literal .Record}})
{{- end}}
