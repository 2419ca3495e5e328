-- One row for each {{.ID}}{{if .Partial}}, with some of its attributes{{end}}.
SELECT
{{- if .Partial}}
  ids.group_id
{{- range .Attributes}},
  pick_{{.Number}}
{{- end}}
{{- else}}
  ids.group_id AS {{name .ID}},
{{- range .Attributes}}
  {{if .ArrayElements}}coalesce(pick_{{.Number}}, ARRAY[]){{else}}pick_{{.Number}}{{end}} AS {{name .Name}},
{{- end}}
  {{.Now}} AS "time"
{{- end}}
FROM {{.Groups}} AS ids
{{- range $i, $picks := .Picks}}
LEFT JOIN {{$picks}} AS picks_{{add $i 1}} ON picks_{{add $i 1}}.group_id = ids.group_id
{{- end}}

{{- define "ids of lookup"}}(SELECT DISTINCT group_id FROM {{.}} AS lookup ({{template "lookup columns"}})){{end}}
