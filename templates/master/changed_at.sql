{{/* A master's rows, each with the clock of the last run that changed it. */ -}}
SELECT
{{- range .Columns}}
  fresh.{{name .}},
{{- end}}
  coalesce(unchanged.changed_at, {{.Stamp}}) AS changed_at,
  fresh."time"
FROM {{.Fresh}} AS fresh
LEFT JOIN {{.Unchanged}} AS unchanged ON unchanged.group_id = fresh.{{name .ID}}

{{- define "unchanged profiles" -}}
SELECT fresh.{{name .ID}} AS group_id, earlier.changed_at
FROM {{.Earlier}} AS earlier
JOIN {{.Fresh}} AS fresh ON fresh.{{name .ID}} = earlier.{{name .ID}}
{{- with .Conditions}}
WHERE {{join "\nAND " . | indent 2}}
{{- end}}
{{- end}}

{{- define "no unchanged profiles"}}SELECT CAST(NULL AS VARCHAR) AS group_id, CAST(NULL AS BIGINT) AS changed_at WHERE false{{end}}

{{- define "no stamped rows" -}}
SELECT {{names .Columns}}, "time" AS changed_at, "time"
FROM {{.Fresh}}
WHERE false
{{- end}}

{{- define "text of value" -}}
{{if not .IsArray}}{{text .SQL .Type}}
{{- else if eq .Type.Lower "varchar"}}{{text .SQL "array(varchar)"}}
{{- else}}{{text (transform .SQL (lambda "element" (text "element" .Type))) "array(varchar)"}}
{{- end}}
{{- end}}

{{- /* On Trino, a join on IS NOT DISTINCT FROM finds nothing if one side is NULL in all its rows. */}}
{{- define "are the same"}}{{$between := " "}}{{if gt (len (print .)) 60}}{{$between = "\n  "}}{{end -}}
({{index . 0}} = {{index . 1}}{{$between}}OR {{index . 0}} IS NULL AND {{index . 1}} IS NULL)
{{- end}}

{{- define "value is empty"}}{{if .IsArray}}coalesce({{arraySize .SQL}}, 0) = 0{{else}}{{.SQL}} IS NULL{{end}}{{end}}

{{- define "problem: other master columns" -}}
SELECT {{literal .Table}} || ' has other columns than this script writes, so it cannot tell which rows changed. '
  || 'Use `idunify run` once; or drop the table and run the full script, which gives every row a new changed_at.' AS message
FROM {{.Columns}}
HAVING count(*) > 0 AND (count(*) <> {{len .Wanted}} OR count_if(column_name NOT IN (
  {{literals .Wanted}}
)) > 0)
{{- end}}
