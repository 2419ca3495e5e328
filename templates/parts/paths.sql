{{/* The hops of a path into a value, and what is made of its end. */}}

{{define "field of row"}}{{.Value}}.{{name (index .Names 0)}}{{end}}
{{define "entry of map"}}{{mapEntry .Value (literal (index .Names 0))}}{{end}}
{{define "elements of array"}}{{.Value}}{{end}}
{{define "parsed json"}}{{parseJSON .Value}}{{end}}
{{define "fields of json"}}json_extract({{.Value}}, {{jsonPath .Names}}){{end}}
{{define "elements of json"}}{{jsonElements .Value}}{{end}}
{{define "each element"}}{{transform .Array (lambda "element" .Body)}}{{end}}

{{/* Only a string or an integer is a key's text. */}}
{{define "text of json" -}}
{{let . (lambda "found" (printf "\n  IF(%s, %s, NULL)" (finds (jsonText "found") `'^("|-?[0-9]+\z)'`) (jsonScalar "found")))}}
{{- end}}
{{define "is other json"}}NOT {{finds (jsonText .) `'^("|null|-?[0-9]+\z)'`}}{{end}}

{{define "is unusable" -}}
{{if .FansOut}}contains({{.IsOther}}, true){{else}}{{.IsOther}}{{end}}
{{- if .IsParsed}}
  OR trim({{.Text}}) <> '' AND {{parseJSON .Text}} IS NULL
{{- end}}
{{- end}}

{{define "bounded array"}}{{let .Array (lambda "elements" (include "elements or failure" .))}}{{end}}
{{define "elements or failure" -}}
CASE
  WHEN {{arraySize "elements"}} > {{.Most}} THEN ARRAY[{{fail (literal .Message)}}]
  ELSE {{filter "elements" (lambda "item" "item IS NOT NULL")}}
END
{{- end}}

{{/* A subquery without rows has its column's type, and an aggregate or a window function can't stand in a WHERE. */}}
{{define "type of code"}}typeof((SELECT {{.Code}} FROM {{.Table}} AS source WHERE false AND {{.Code}} IS NULL)){{end}}
{{define "select type of code"}}SELECT {{template "type of code" .}}{{end}}
