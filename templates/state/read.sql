SELECT kind, coalesce(name, ''), coalesce(table_id, 0), coalesce(amount, 0), coalesce(detail, ''), coalesce("time", 0), state_rows
FROM {{.}}
WHERE kind NOT IN ('day', 'histogram', 'tie') AND (format_version > 1 OR kind <> 'rows before')
UNION ALL
-- Format 1 names its ids only in their histograms.
SELECT DISTINCT 'id', name, 0, 0, '', 0, 0 FROM {{.}} WHERE kind = 'histogram' AND format_version = 1
UNION ALL
SELECT 'total', '', coalesce(max(format_version), 0), count(*), '', 0, coalesce(max(state_rows), 0) FROM {{.}}

{{- define "read format"}}SELECT coalesce(max(format_version), 0) FROM {{.}}{{end}}
{{- define "stored marks"}}SELECT table_id, detail AS mark FROM {{.}} WHERE kind = 'mark'{{end}}
{{- define "stored days"}}SELECT table_id, utc_day, amount AS row_count FROM {{.}} WHERE kind = 'day'{{end}}
{{- define "stored ties"}}SELECT detail AS group_id FROM {{.State}} WHERE kind = 'tie' AND name = {{literal .ID}}{{end}}
{{- define "stored histogram" -}}
SELECT table_id, key_type, group_size, amount FROM {{.State}} WHERE kind = 'histogram' AND name = {{literal .ID}}
{{- end}}
