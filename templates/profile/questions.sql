{{/* What profile asks about one person. Each question filters one table by the person's id. */}}

{{define "values of person" -}}
SELECT id_key_type, id, id_first_seen_at, id_last_seen_at, {{text "id_source_table_ids" "array(integer)"}}, group_first_seen_at, group_last_seen_at
FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
WHERE group_id = {{literal .Person}}
ORDER BY id_key_type, id
{{- with .Limit}}
LIMIT {{.}}
{{- end}}
{{- end}}

{{define "aliases of tables"}}SELECT table_id, table_name FROM {{.Table "tables"}}{{end}}

{{define "values lent to person" -}}
SELECT id_key_type, id FROM {{.Table "blocked_keys"}} WHERE lent_to = {{literal .Person}} ORDER BY id_key_type, id
{{- end}}

{{define "ids merged into person" -}}
SELECT id FROM {{.Table "ids"}} WHERE current_id = {{literal .Person}} AND id <> current_id ORDER BY id
{{- end}}

{{define "changes of ids" -}}
SELECT "time", kind, previous_id, coalesce(new_id, '')
FROM {{.Table "changes"}}
WHERE previous_id IN ({{literals .IDs}}) OR new_id IN ({{literals .IDs}})
{{- end}}

{{/* A relation: the person's rows of a master or an enriched table, each with its time and the number of them all. */}}
{{define "rows of person" -}}
(
  SELECT source.*, {{template "seconds" .Time}} AS {{name .TimeColumn}}, count(*) OVER () AS {{name .CountColumn}}
  FROM {{.Table}} AS source
  WHERE source.{{name .IDColumn}} = {{literal .Person}}
{{- with .Limit}}
  ORDER BY {{name $.TimeColumn}} DESC NULLS LAST
  LIMIT {{.}}
{{- end}}
) AS own_rows
{{- end}}
