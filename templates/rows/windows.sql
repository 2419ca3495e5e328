{{/* Conditions on a source's mark column. A mark is cast to the column's type, so that partitions are pruned. */}}
{{define "utc day"}}{{floor (include "seconds" .Column) 86400}}{{end}}

{{define "is up to mark"}}{{.Column.SQL}} <= {{.New}}
  OR {{.Column.SQL}} IS NULL{{end}}

{{define "oldest mark"}}{{with .Written}}min_by({{.}}, {{indent 2 $.Column.SQL}}){{else}}CAST(min({{.Column.SQL}}) AS VARCHAR){{end}}{{end}}
{{define "newest mark"}}{{with .Written}}max_by({{.}}, {{indent 2 $.Column.SQL}}){{else}}CAST(max({{.Column.SQL}}) AS VARCHAR){{end}}{{end}}
{{define "or null"}}try({{.}}){{end}}

{{/* Rows without a time count as one day, whose number no time has. */}}
{{define "day without time"}}-999999999999999{{end}}
{{define "is in reread day" -}}
coalesce({{template "utc day" .}}, {{template "day without time"}})
  IN ({{.DaysToReread}})
{{- end}}
{{define "is in kept day"}}NOT coalesce({{template "is in reread day" .}}, false){{end}}
