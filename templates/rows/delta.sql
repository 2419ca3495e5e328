{{/* A source's rows beside those of its enriched table. */}}

{{define "some rows" -}}
SELECT {{names .Columns}} FROM {{.From}} AS source
{{- with .Conditions}}
WHERE {{join "\nAND " . | indent 2}}
{{- end}}
{{- end}}

{{define "whole rows" -}}
SELECT * FROM {{.From}} AS source
WHERE {{join "\nAND " .Conditions | indent 2}}
{{- end}}

{{define "rows then and now" -}}
SELECT {{names .Named}}, -1 AS idunify_gain FROM {{.Earlier}}
UNION ALL
SELECT {{names .Named}}, 1 FROM {{.Fresh.From}}
{{- end}}

{{define "rows that differ" -}}
SELECT{{range $i, $column := .Columns}}{{comma $i}}
  {{if .Text}}arbitrary({{name .Name}}) AS {{end}}{{name .Name}}{{end}}
FROM {{.From}} AS source
GROUP BY{{range $i, $column := .Columns}}{{comma $i}}
  {{with .Text}}{{.}}{{else}}{{name .Name}}{{end}}{{end}}
HAVING sum(idunify_gain) <> 0
{{- end}}

{{define "has id in"}}{{if .MayLackID}}coalesce({{.ID}}, ''){{else}}{{.ID}}{{end}} IN (SELECT group_id FROM {{.Groups}}){{end}}
{{define "lacks id in"}}coalesce({{.ID}}, '') NOT IN (SELECT group_id FROM {{.Groups}}){{end}}
{{define "ids of rows"}}SELECT coalesce({{.ID}}, '') AS group_id FROM {{.From}} AS source{{end}}
{{define "distinct ids"}}SELECT DISTINCT group_id FROM {{.}}{{end}}
{{define "no ids"}}SELECT CAST(NULL AS VARCHAR) AS group_id WHERE false{{end}}

{{define "rows with blocked values" -}}
SELECT source.*
FROM {{.Rows.From}} AS source
{{- range .Joins}}
{{.}}
{{- end}}
WHERE {{.Leader}} IS NOT NULL
{{- end}}
