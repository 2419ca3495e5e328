-- The best candidates of each attribute.
SELECT
  group_id
{{- range .Attributes}},
  min_by({{.Value}}, place{{with .ArrayElements}}, {{.}}{{end}}) FILTER (WHERE attribute = {{.Number}}) AS pick_{{.Number}}
{{- end}}
FROM (
  {{indent 2 .Shortlist}}
)
GROUP BY group_id
