SELECT
{{- range $i, $value := .Values}}
  {{$value}} AS key_{{add $i 1}},
{{- end}}
  {{include "seconds" (.Time.Of "idunify_first")}} AS first_seen_at,
  {{include "seconds" (.Time.Of "idunify_last")}} AS last_seen_at
FROM (
  SELECT {{template "names" .Columns}}
    {{- with .Time.SQL}}, min({{.}}) AS idunify_first, max({{.}}) AS idunify_last{{end}}
  FROM {{indent 2 .Source}} AS source
{{- with .Where}}
  WHERE {{.}}
{{- end}}
  GROUP BY {{template "names" .Columns}}
) AS source
{{- range .Joins}}
{{.}}
{{- end}}

{{- define "slot"}}CASE {{.Slot}}{{range .Numbers}} WHEN {{.}} THEN key_{{.}}{{end}} END{{end}}
