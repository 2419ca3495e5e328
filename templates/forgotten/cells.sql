WITH
looked_up AS (
  SELECT
    {{names .Combination}},
{{- range .Columns}}
    {{indent 4 .KeyValue}} AS {{name .Name}},
    {{template "any entry" (pair .Entries "is_barred")}} AS {{name (print .Name "_is_barred")}},
    {{template "any entry" (pair .Entries "is_shared")}} AS {{name (print .Name "_is_shared")}},
{{- if .OutranksLoans}}
    {{template "any entry" (pair .Entries "is_theirs")}} AS {{name (print .Name "_is_theirs")}},
{{- end}}
{{- end}}
    {{greatest (list .AbsentUntil) | indent 4}} AS absent_until
{{- with .LentUntil}},
    {{greatest (list .) | indent 4}} AS lent_until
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
{{- if .LentUntil}}
    -- A lent value takes only the rows that have no key value of somebody else's.
    {{greatest (printf "max(absent_until), IF(bool_or(%s), NULL, max(lent_until))" (include "has other value" .Columns)) | indent 4}} AS idunify_absent_until,
{{- else}}
    max(absent_until) AS idunify_absent_until,
{{- end}}
    -- A later row is absent too, unless some id gives it a leader that is not forgotten.
    bool_or({{range $i, $column := .Columns}}{{if $i}} OR {{end}}{{name (print .Name "_is_barred")}}{{end}})
{{- range .Rankings}}
      AND NOT coalesce({{include "leader of combination" (pair . true) | indent 6}} = {{include "leader of combination" (pair . false) | indent 6}}, false)
{{- end}} AS idunify_is_barred
  FROM looked_up
{{- if not .HasArrays}}
  WHERE absent_until IS NOT NULL{{if .LentUntil}} OR lent_until IS NOT NULL{{end}}
{{- end}}
  GROUP BY {{names .Combination}}
)
SELECT * FROM combinations WHERE idunify_absent_until IS NOT NULL

{{- define "any entry"}}{{if .First}}coalesce({{range $i, $entry := .First}}{{if $i}} OR {{end}}{{name .}}.{{$.Second}}{{end}}, false){{else}}false{{end}}{{end}}

{{- define "has other value"}}false{{range .}}{{if .OutranksLoans}}
  OR {{name .Name}} IS NOT NULL AND NOT {{name (print .Name "_is_theirs")}}{{end}}{{end}}{{end}}

{{- /* A row's leader in one id, from all its values or only from those that are not forgotten. */}}
{{- define "leader of combination"}}min({{least (include "values that may lead" .)}}){{end}}
{{- define "values that may lead"}}{{range $i, $column := .First}}{{comma $i}}
  IF({{name (print .Name "_is_shared")}}{{if $.Second}} OR {{name (print .Name "_is_barred")}}{{end}}, NULL, {{template "prefix" .KeyNumber}} || {{template "key text" (name .Name)}}){{end}}
{{end}}

{{- define "join hashes"}}LEFT JOIN {{.Hashes}} AS {{name .Alias}}
  ON {{name .Alias}}.value_hash = {{include "hash of value" . | indent 2}}{{end}}

{{- define "text or empty"}}coalesce({{template "text" .}}, ''){{end}}

{{- define "named cells" -}}
SELECT {{range $i, $cell := .Combination}}{{if $i}}, {{end}}{{indent 2 .SQL}} AS {{name .Name}}{{end}}, * FROM {{.From}} AS source
{{- end}}

{{- define "join forgotten cells" -}}
LEFT JOIN {{.Cells}} AS forgotten ON {{range $i, $cell := .Combination}}{{if $i}}
  AND {{end}}forgotten.{{name .Name}} = {{indent 2 .SQL}}{{end}}
{{- end}}

{{- define "is forgotten" -}}
forgotten.idunify_absent_until IS NOT NULL
  AND (forgotten.idunify_is_barred OR coalesce({{template "seconds" .Time}} <= forgotten.idunify_absent_until, true))
{{- end}}

{{- define "count later rows" -}}
SELECT {{.Number}} AS table_id, count(*) AS row_count
FROM {{.From}} AS source
{{template "join forgotten cells" .}}
WHERE forgotten.idunify_is_barred AND {{template "seconds" .Time}} > forgotten.idunify_absent_until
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
    NOT IN (SELECT value_hash FROM {{$.Hashes}} WHERE is_barred){{end}}
{{- end}}
