{{/* Parts that several statements share. */}}

{{define "names"}}{{range $i, $name := .}}{{if $i}}, {{end}}{{name $name}}{{end}}{{end}}
{{define "numbers"}}ARRAY[{{range $i, $n := .}}{{if $i}}, {{end}}{{$n}}{{end}}]{{end}}
{{define "union"}}{{join "\nUNION ALL\n" .}}{{end}}
{{define "subquery"}}(
  {{indent 2 .}}
){{end}}

{{/* A key value is its key's number in two digits and then its text, so that it sorts by rank. */}}
{{define "prefix"}}'{{printf "%02d" .}}'{{end}}
{{define "key text"}}substr({{.}}, 3){{end}}
{{define "key number"}}CAST(substr({{.}}, 1, 2) AS INTEGER){{end}}

{{/* Makes a key value from a published row, whose keys may be numbered differently. */}}
{{define "key value" -}}
CASE {{.Number}}{{range .Keys}} WHEN {{.From}} THEN {{template "prefix" .To}}{{end}} END || {{.Text}}
{{- end}}

{{/* A set of tables is a bit mask, in as many bigint columns as it needs. */}}
{{define "table columns"}}{{range $i, $word := .}}{{if $i}}, {{end}}{{$word.Column}}{{end}}{{end}}
{{define "merged table columns"}}{{range $i, $word := .}}{{if $i}}, {{end}}{{bitOr $word.Column}} AS {{$word.Column}}{{end}}{{end}}
{{define "table ids" -}}
{{range $i, $word := .}}{{if $i}} || {{end -}}
{{filter (include "numbers" .Tables) (lambda "n" (printf "%s <> 0" (bitAnd .Column (bit (printf "n - %d" .First)))))}}
{{- end}}
{{- end}}
{{define "table mask" -}}
{{if .Alone -}}
{{sumOf "follower_source_table_ids" (lambda "n" (bit (printf "n - %d" .First)))}}
{{- else -}}
{{sumOf "follower_source_table_ids" (lambda "n" (printf "IF(n BETWEEN %d AND %d, %s, 0)" .First .Last (bit (printf "n - %d" .First))))}}
{{- end}}
{{- end}}

{{define "id value"}}{{idValue "leader_id" "mask"}}{{end}}
{{define "mask"}}CASE leader_ns{{range $i, $mask := .Masks}} WHEN {{add $i 1}} THEN '{{printf "%x" $mask}}'{{end}} END{{end}}
{{define "table names" -}}
(VALUES (0, '*'){{range .AllTables}}, ({{.Number}}, {{literal .Alias}}){{end}}) AS names (table_id, table_name)
{{- end}}
