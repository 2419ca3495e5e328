{{/* What profile asks about one person. */}}

{{define "values of person" -}}
SELECT id_key_type, id, id_first_seen_at, id_last_seen_at, {{text "id_source_table_ids" "array(integer)"}}, group_first_seen_at, group_last_seen_at
FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
WHERE group_id = {{literal .Person}}
ORDER BY id_key_type, id
{{- with .Limit}}
LIMIT {{.}}
{{- end}}
{{- end}}

{{define "members of person" -}}
SELECT id_key_type, id FROM {{.Lookup}} AS lookup ({{template "lookup columns"}}) WHERE group_id = {{literal .Person}}
{{- end}}

{{/* The person's values that other groups have too, which a do_not_merge_key allows. */}}
{{define "shared values of person" -}}
SELECT lookup.id_key_type, lookup.id
FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
JOIN ({{template "members of person" .}}) AS own ON own.id = lookup.id AND own.id_key_type = lookup.id_key_type
WHERE lookup.group_id <> {{literal .Person}}
{{- end}}

{{define "values not of person alone" -}}
SELECT count(*)
FROM (
  {{include "shared values of person" . | indent 2}}
{{- if .HasColumn "blocked_keys" "lent_to"}}
  UNION ALL
  SELECT id_key_type, id FROM {{.Table "blocked_keys"}} WHERE lent_to = {{literal .Person}}
{{- end}}
) AS doubtful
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
{{- with .ByValues}}
  WITH
  members AS (
    SELECT {{template "key value" $.Member}} AS key_value
    FROM (
      {{include "members of person" $ | indent 6}}
      EXCEPT
      {{include "shared values of person" $ | indent 6}}
    ) AS alone
  ),
  {{include "values beside members" . | indent 2}},
  led AS (
    SELECT fingerprint, min(key_value) AS leader FROM held GROUP BY fingerprint
  )
{{- end}}
  SELECT source.*, {{template "seconds" .Time}} AS {{name .TimeColumn}}, count(*) OVER () AS {{name .CountColumn}}
  FROM {{.Table}} AS source
{{- with .ByValues}}
  WHERE {{with .OnlyID}}source.{{name $.IDColumn}} = {{literal .}} AND {{end -}}
    {{template "fingerprint" (print "(" (include "one array" .Values) ")")}}
    IN (SELECT fingerprint FROM led WHERE leader IN (SELECT key_value FROM members))
{{- else}}
  WHERE source.{{name .IDColumn}} = {{literal .Person}}
{{- end}}
{{- with .Limit}}
  ORDER BY {{name $.TimeColumn}} DESC NULLS LAST
  LIMIT {{.}}
{{- end}}
) AS own_rows
{{- end}}
