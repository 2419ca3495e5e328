{{if can.ListComments -}}
SELECT lower(table_name), coalesce(comment, '')
FROM {{tableComments}}
WHERE catalog_name = {{literal .Catalog}} AND {{if can.MixedCaseNames}}lower(schema_name){{else}}schema_name{{end}} = {{literal .Schema}}
{{- else -}}
SELECT table_name, '' FROM {{name .Catalog}}.information_schema.tables WHERE table_schema = {{literal .Schema}}
{{- end}}

{{- define "show create"}}SHOW CREATE TABLE {{.}}{{end}}
{{- define "count schemas"}}SELECT count(*) FROM {{name .Catalog}}.information_schema.schemata WHERE schema_name = {{literal .Schema}}{{end}}
