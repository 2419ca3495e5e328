SELECT
  ids.group_id AS {{name .ID}},
{{- range .Parts}}{{$part := .}}{{range .Attributes}}
  {{if .IsArray}}coalesce({{name $part.Alias .Column}}, ARRAY[]) AS {{name .Name}},
  {{- else if .IsCount}}coalesce({{name $part.Alias .Column}}, 0) AS {{name .Name}},
  {{- else}}{{name $part.Alias .Column}}{{if ne .Name .Column}} AS {{name .Name}}{{end}},
  {{- end}}
{{- end}}{{end}}
  {{.Clock}} AS "time"
{{template "join picks" .}}

{{- define "some attributes" -}}
SELECT
  ids.group_id
{{- range .Parts}}{{$part := .}}{{range .Attributes}},
  {{name $part.Alias .Column}}
{{- end}}{{end}}
{{template "join picks" .}}
{{- end}}

{{- define "join picks" -}}
FROM {{.IDs}} AS ids
{{- range .Parts}}
LEFT JOIN {{.From}} AS {{name .Alias}} ON {{name .Alias}}.group_id = ids.group_id
{{- end}}
{{- end}}

{{- define "ids that are due" -}}
SELECT group_id FROM {{.Groups}}
UNION
SELECT {{.IDColumn}} FROM {{.Lookup}} WHERE {{.Rebuild}}
{{- end}}
