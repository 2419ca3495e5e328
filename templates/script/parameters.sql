{{/* A script reads its parameters from tables of one row. */}}

{{define "read parameter"}}(SELECT {{name .Column}} FROM {{.Table}}){{end}}
{{define "read days"}}SELECT utc_day FROM {{.Table}} WHERE table_id = {{.Number}}{{end}}

{{define "previous marks" -}}
SELECT
{{- range $i, $table := .Marked}}{{comma $i}}
  coalesce(max(IF(table_id = {{.Number}}, mark, NULL)), {{literal .Earliest}}) AS {{name (print .Alias "_mark")}}
{{- end}}
FROM {{.Marks}}
{{- end}}

{{define "parameters" -}}
SELECT
  {{if .HasClock}}CAST({{.Clock}} AS BIGINT){{else}}{{clock}}{{end}} AS clock
{{- with .FreeStamp}},
  ({{.}}) AS free_stamp
{{- end}}
{{- if .Rebuilds}},
  -- A script can't tell whether a master table's columns have changed, so it builds all of its rows.
  true AS rebuild
{{- end}}
{{- range .Marked}},
  max(IF(table_id = {{.Number}}, mark, NULL)) AS {{name (print .Alias "_mark")}}
{{- if $.HasOldestMarks}},
  max(IF(table_id = {{.Number}}, oldest_mark, NULL)) AS {{name (print .Alias "_oldest")}}
{{- end}}
{{- if $.RereadsDays}},
  max(IF(table_id = {{.Number}}, reread_from, NULL)) AS {{name (print .Alias "_reread_from")}},
  max(IF(table_id = {{.Number}}, reread_to, NULL)) AS {{name (print .Alias "_reread_to")}}
{{- end}}
{{- end}}
{{- if .Marked}}
FROM {{.Marks}}
{{- end}}
{{- end}}
