-- The columns of the sources in one schema.
SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position
FROM (
  {{include "catalog/columns" .Schema | indent 2}}
) AS found
JOIN (VALUES {{range $i, $table := .Tables}}{{if $i}}, {{end}}({{.Number}}, {{literal .Name}}){{end}}) AS sources (table_id, table_name)
  ON sources.table_name = found.table_name

{{- define "column digests" -}}
SELECT table_id, {{sha256 (joinSorted "column_name || ' ' || data_type" "','" "ordinal_position")}} AS digest
FROM {{.}}
GROUP BY table_id
{{- end}}
