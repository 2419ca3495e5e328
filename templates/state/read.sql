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
{{- define "stored days"}}SELECT table_id, utc_day, amount AS row_count, CAST(detail AS DECIMAL(38, 0)) AS checksum
FROM {{.}}
WHERE kind = 'day'{{end}}
{{- define "stored ties"}}SELECT detail AS group_id FROM {{.State}} WHERE kind = 'tie' AND name = {{literal .ID}}{{end}}
{{- define "stored histogram" -}}
SELECT table_id, key_type, group_size, amount FROM {{.State}} WHERE kind = 'histogram' AND name = {{literal .ID}}
{{- end}}

{{- /* A copy that is synced by changed_at needs each run's stamp to be later than the last, even if the clock is not. */}}
{{- define "stamp"}}greatest({{.Clock}}, {{.Free}}){{end}}
{{- define "free stamp"}}SELECT coalesce(max("time") + 1, 0) FROM {{.}} WHERE kind IN ('run', 'stamp'){{end}}
