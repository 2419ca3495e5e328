{{/* The tables in which something was seen are the bits of a bigint, or of several if there are many tables. */}}
{{define "merged bits"}}{{range $i, $set := .}}{{if $i}}, {{end}}{{bitOr .Column}} AS {{.Column}}{{end}}{{end}}

{{define "table ids of bits" -}}
{{range $i, $set := .}}{{if $i}}
  || {{end -}}
{{filter (printf "ARRAY[%s]" (numbers .Tables)) (lambda "n" (printf "%s <> 0" (bitAnd .Column (bit (printf "n - %d" .First)))))}}
{{- end}}
{{- end}}

{{define "bits of table ids" -}}
{{if .HoldsAll -}}
{{sumOf "follower_source_table_ids" (lambda "n" (bit (printf "n - %d" .First)))}}
{{- else -}}
{{sumOf "follower_source_table_ids" (lambda "n" (printf "IF(n BETWEEN %d AND %d, %s, 0)" .First .Last (bit (printf "n - %d" .First))))}}
{{- end}}
{{- end}}

{{define "table names" -}}
table_names (table_id, table_name) AS (
  VALUES{{range $i, $table := .}}{{comma $i}}
    ({{.Number}}, {{literal .Name}}){{end}}
)
{{- end}}
