{{/* One source of an attribute's candidates. */ -}}
SELECT {{list .Columns}}
FROM {{.From}} AS source
{{- range .Joins}}
{{.}}
{{- end}}
WHERE {{join "\nAND " .Conditions | indent 2}}

{{- define "shared groups" -}}
SELECT DISTINCT own.group_id, other.group_id AS other_id
FROM {{.Own}} AS own
JOIN {{.Other}} AS other ON other.key_value = own.key_value
{{- end}}

{{- define "is due"}}({{.Rebuild}}
  OR {{.ID}} IN (SELECT group_id FROM {{.Groups}})){{end}}

{{- define "is not rebuilt"}}NOT {{.}}{{end}}

{{- define "cast"}}CAST({{.SQL}} AS {{.Type}}){{end}}
{{- define "micros of time"}}{{micros .SQL}}{{end}}
{{- define "micros of text"}}{{parseTime (isoTime .SQL)}}{{end}}
{{- define "micros of ticks"}}{{if eq .MicrosPerTick 1}}CAST({{.SQL}} AS BIGINT){{else}}CAST({{.SQL}} AS BIGINT) * {{.MicrosPerTick}}{{end}}{{end}}
