{{/* Numbers that are written as text. */}}

{{define "is written number"}}{{finds . `'^ *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *\z'`}}{{end}}

{{define "decimal places" -}}
coalesce(length(regexp_extract({{.}}, '\.([0-9]*)', 1)), 0)
- coalesce(TRY_CAST(regexp_extract({{.}}, '[eE]([-+]?[0-9]+)', 1) AS INTEGER), 0)
{{- end}}

{{/* A cast alone would round a number with more places than the column had when it was surveyed. */}}
{{define "exact number" -}}
CAST(CASE
    WHEN {{template "is written number" .SQL}}
      AND {{include "decimal places" .SQL | indent 8}} <= {{.Scale}}
    THEN trim({{.SQL}})
    ELSE {{fail (printf "%s || substr(%s, 1, 100)\n      || %s" (literal .Before) .SQL (literal .After))}}
  END AS {{.Type}})
{{- end}}

{{define "a text that is no number" -}}
SELECT coalesce(min(IF({{template "is written number" .Text}}, NULL, {{.Text}})), min({{.Text}}), '')
FROM {{.Table}} AS source
{{- end}}
