{{if can.ListComments -}}
SELECT lower(table_name), coalesce(comment, '')
FROM {{tableComments}}
WHERE catalog_name = {{literal .Catalog}} AND {{foldedName "schema_name"}} = {{literal .Schema}}
{{- else -}}
SELECT table_name, '' FROM {{informationSchema .Catalog "tables"}} WHERE table_schema = {{literal .Schema}}
{{- end}}

{{- define "show create"}}SHOW CREATE TABLE {{.}}{{end}}
{{- define "count schemas"}}SELECT count(*) FROM {{informationSchema .Catalog "schemata"}} WHERE schema_name = {{literal .Schema}}{{end}}
