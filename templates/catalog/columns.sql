SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce({{if can.MixedCaseNames}}column_comment{{else}}comment{{end}}, '') AS column_comment
{{- if can.MixedCaseNames}}
FROM information_schema.columns
WHERE lower(table_catalog) = lower({{if .Catalog}}{{literal .Catalog}}{{else}}{{currentCatalog}}{{end}})
  AND lower(table_schema) = {{literal .Schema}} AND lower(table_name)
{{- else}}
FROM {{with .Catalog}}{{name .}}.{{end}}information_schema.columns
WHERE table_schema = {{literal .Schema}} AND table_name
{{- end}} IN ({{range $i, $name := .Tables}}{{if $i}}, {{end}}{{literal $name}}{{end}})
