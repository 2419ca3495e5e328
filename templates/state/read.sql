SELECT kind, coalesce(name, ''), coalesce(table_id, 0), coalesce(amount, 0), coalesce(detail, ''), coalesce("time", 0), state_rows
FROM {{.}}
WHERE kind NOT IN ('day', 'histogram')
UNION ALL
SELECT 'total', '', 0, count(*), '', 0, coalesce(max(state_rows), 0) FROM {{.}}

{{- define "read format"}}SELECT coalesce(max(format_version), 0) FROM {{.}}{{end}}
