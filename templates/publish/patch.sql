{{/* A published table without its stale rows, and with fresh ones. */}}

{{define "patched" -}}
SELECT published.*
FROM {{.Published}} AS published
LEFT JOIN {{.Stale}} AS stale
  ON {{template "is stale" .}}
WHERE stale.{{(index .Columns 0).Stale}} IS NULL
UNION ALL
SELECT * FROM {{.Fresh}}
{{- end}}

{{define "delete stale" -}}
DELETE FROM {{.Published}} AS published
USING {{.Stale}} AS stale
WHERE {{template "is stale" .}}
{{- end}}

{{define "is stale"}}{{range $i, $column := .Columns}}{{if $i}} AND {{end}}stale.{{.Stale}} = published.{{name .Published}}{{end}}{{end}}
