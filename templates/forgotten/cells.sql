WITH
judged AS (
  SELECT
    {{names .Combination}},
    {{greatest (list .AbsentUntil) | indent 4}} AS absent_until
{{- if .LentUntil}},
    {{greatest (list .LentUntil) | indent 4}} AS lent_until,
    {{join "\nOR " .HasOtherValue | indent 4}} AS has_other_value
{{- end}}
  FROM {{.Cells}} AS source
  CROSS JOIN {{.Salt}} AS salted
{{- range .Joins}}
  {{indent 2 .}}
{{- end}}
),
combinations AS (
  SELECT
    {{names .Combination}},
    {{if .LentUntil}}{{greatest "max(absent_until), IF(bool_or(has_other_value), NULL, max(lent_until))"}}{{else}}max(absent_until){{end}} AS idunify_absent_until
  FROM judged
{{- if not .LentUntil}}
  WHERE absent_until IS NOT NULL
{{- end}}
  GROUP BY {{names .Combination}}
)
SELECT * FROM combinations WHERE idunify_absent_until IS NOT NULL

{{- define "join hashes"}}LEFT JOIN {{.Hashes}} AS {{name .Alias}}
  ON {{name .Alias}}.value_hash = {{include "hash of value" . | indent 2}}{{end}}

{{- define "is other value" -}}
{{.KeyValue}} IS NOT NULL{{range .Aliases}} AND {{name .}}.value_hash IS NULL{{end}}
{{- end}}

{{- define "text or empty"}}coalesce({{template "text" .}}, ''){{end}}

{{- define "named cells" -}}
SELECT {{range $i, $cell := .Combination}}{{if $i}}, {{end}}{{indent 2 .SQL}} AS {{name .Name}}{{end}}, * FROM {{.From}} AS source
{{- end}}

{{- define "join forgotten cells" -}}
LEFT JOIN {{.Cells}} AS forgotten ON {{range $i, $cell := .Combination}}{{if $i}}
  AND {{end}}forgotten.{{name .Name}} = {{indent 2 .SQL}}{{end}}
{{- end}}

{{- define "is forgotten" -}}
forgotten.idunify_absent_until IS NOT NULL AND coalesce({{template "seconds" .Time}} <= forgotten.idunify_absent_until, true)
{{- end}}

{{- define "remembered rows" -}}
SELECT source.*
FROM {{.From}} AS source
{{template "join forgotten cells" .}}
WHERE NOT ({{template "is forgotten" .}})
{{- end}}

{{- define "forgotten rows" -}}
SELECT source.*
FROM {{.From}} AS source
{{template "join forgotten cells" .}}
WHERE {{template "is forgotten" .}}
{{- end}}

{{- define "remembered pins" -}}
SELECT *
FROM {{.Pins}} AS pins
CROSS JOIN {{.Salt}} AS salted
WHERE {{range $i, $text := .Texts}}{{if $i}}
  AND {{end}}coalesce({{sha256 (printf "salt || key_name || ':' || %s" $text)}}, '')
    NOT IN (SELECT value_hash FROM {{$.Hashes}} WHERE absent_until IS NOT NULL){{end}}
{{- end}}
