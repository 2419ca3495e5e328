{{/* A published table without its stale rows, and with fresh ones. */}}

{{define "patched" -}}
SELECT published.*
FROM {{.Published}} AS published
LEFT JOIN {{.Stale}} AS stale
  ON {{template "is stale" .}}
WHERE stale.{{name (index .Keys 0).Stale}} IS NULL
UNION ALL
SELECT * FROM {{.Fresh}}
{{- end}}

{{define "delete stale" -}}
DELETE FROM {{.Published}} AS published
USING {{.Stale}} AS stale
WHERE {{template "is stale" .}}
{{- end}}

{{define "is stale"}}{{range $i, $key := .Keys}}{{if $i}} AND {{end}}stale.{{name .Stale}} = {{template "swap key" (pair "published" .)}}{{end}}{{end}}

{{define "swap key" -}}
{{with .Second}}{{if .AsText}}coalesce(CAST({{$.First}}.{{name .Published}} AS VARCHAR), ''){{else}}{{$.First}}.{{name .Published}}{{end}}{{end}}
{{- end}}

{{define "merge swapped rows" -}}
-- Swaps the stale rows for the fresh ones in one step. The fresh rows count as stale too, so a second time changes nothing.
MERGE INTO {{.Published}} AS published
USING (
  WITH
  stale AS (
    SELECT {{range $i, $key := .Keys}}{{if $i}}, {{end}}{{name .Stale}}{{end}} FROM {{.Stale}}
    UNION
    SELECT {{range $i, $key := .Keys}}{{if $i}}, {{end}}{{template "swap key" (pair "fresh" .)}}{{end}} FROM {{.Fresh}} AS fresh
  )
  SELECT {{range .Keys}}NULL AS {{name (print "idunify_stale_" .Stale)}}, {{end}}* FROM {{.Fresh}}
  UNION ALL
  SELECT *{{range .Columns}}, NULL{{end}} FROM stale
) AS swapped ON {{range $i, $key := .Keys}}{{if $i}}
  AND {{end}}swapped.{{name (print "idunify_stale_" .Stale)}} = {{template "swap key" (pair "published" .)}}{{end}}
WHEN MATCHED THEN DELETE
WHEN NOT MATCHED AND swapped.{{name (print "idunify_stale_" (index .Keys 0).Stale)}} IS NULL THEN INSERT (
  {{names .Columns}}
) VALUES ({{range $i, $name := .Columns}}{{comma $i}}
  swapped.{{name $name}}{{end}}
)
{{- end}}

{{define "compact"}}ALTER TABLE {{.}} EXECUTE optimize{{end}}
