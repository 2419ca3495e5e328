{{/* One source of an attribute's candidates. */ -}}
SELECT {{.ID}} AS group_id, {{.Attribute}} AS attribute, {{.Pool}} AS pool, {{.Position}} AS source_position, {{.Text}} AS value_text
  {{- range .Slots}}, {{.SQL}} AS {{.Name}}{{end}}
FROM {{.From}} AS source
{{- range .Joins}}
{{.}}
{{- end}}
WHERE {{join " AND " .Conditions}}

{{- define "is set"}}{{.}} IS NOT NULL{{end}}
{{- define "is among"}}{{.ID}} IN (SELECT group_id FROM {{.Groups}}){{end}}
{{- define "current id join"}}JOIN (
  {{indent 2 .Owners}}
) AS ids ON ids.key_value = {{.Leader}}{{end}}

{{- define "shared groups" -}}
(
  SELECT DISTINCT own.group_id, other.group_id AS other_id
  FROM (
    {{indent 4 .Own}}
  ) AS own
  JOIN (
    {{indent 4 .Other}}
  ) AS other ON other.key_value = own.key_value
)
{{- end}}

{{- define "shortlisted" -}}
SELECT group_id, attribute, pool, source_position, value_text{{range .Slots}}, {{.SQL}} AS {{.Name}}{{end}} FROM {{.From}}
{{- end}}
