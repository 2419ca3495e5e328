{{/* What an administrator runs to delete the people's rows from a source. */}}

{{define "delete from source" -}}
DELETE FROM {{.Table}}
WHERE {{join "\nAND " .Conditions | indent 2}};
{{- end}}

{{define "is no later"}}coalesce({{.Time}} <= {{.Until}}, true){{end}}
{{define "is listed"}}{{.Text}} IN ({{literals .Texts}}){{end}}
{{define "has listed element"}}{{arraySize (filter .Array (lambda "element" (include "is listed" .)))}} > 0{{end}}
{{define "is empty or listed"}}coalesce({{.Text}}, '') IN ({{literals .Texts}}){{end}}
{{define "has only listed elements"}}coalesce({{arraySize (filter .Array (lambda "element" (printf "NOT %s" (include "is empty or listed" .))))}}, 0) = 0{{end}}
{{define "all of"}}{{join "\nAND " . | indent 2}}{{end}}

{{define "is pin of values" -}}
lower({{trim .KeyCell}}) = {{literal .Key}}
  AND ({{range $i, $text := .Spellings}}{{if $i}} OR {{end}}{{$text}} IN ({{literals $.Texts}}){{end}})
{{- end}}
