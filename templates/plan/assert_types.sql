-- The source columns must have the types that this script was compiled for.
SELECT {{fail (printf "label || %s || coalesce(max(data_type), 'missing') || %s" (literal " is ") (literal ", which this script was not compiled for. Compile it again with --engine."))}}
FROM (VALUES{{range $i, $column := .Expected}}{{comma $i}}
  ({{.Table}}, {{literal .Column}}, {{literal .Label}}, {{literal .Pattern}}){{end}}
) AS expected (table_id, column_name, label, pattern)
LEFT JOIN {{.Columns}} AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING NOT bool_and(coalesce({{if can.Backtracking}}regexp_like{{else}}regexp_matches{{end}}(data_type, pattern), false))

{{- define "assert alike" -}}
-- Columns that are compared or merged must be alike.
SELECT {{fail (printf "label || %s" (literal " differ in type. Compile the script again with --engine."))}}
FROM (VALUES{{range $i, $column := .Expected}}{{comma $i}}
  ({{.Table}}, {{literal .Column}}, {{literal .Label}}){{end}}
) AS expected (table_id, column_name, label)
JOIN {{.Columns}} AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING count(DISTINCT IF(data_type LIKE 'varchar%', 'varchar', data_type)) > 1
{{- end}}
