{{/* What `forget` asks of the tables that its search has left. */}}

{{define "verdicts" -}}
WITH
sizes AS (
  SELECT group_id, count(*) AS group_size FROM {{.Members}} GROUP BY group_id
)
SELECT request, verdict, coalesce(named.group_id, ''), coalesce(key_value, ''), coalesce(group_size, 0)
FROM {{.Named}} AS named
LEFT JOIN sizes ON sizes.group_id = named.group_id
{{- end}}

{{define "several first values" -}}
WITH
first_values AS (
  SELECT group_id, key_value, count(*) OVER (PARTITION BY group_id) AS amount FROM {{.Members}} WHERE key_value < '02' AND group_id <> ''
)
SELECT group_id, key_value FROM first_values WHERE amount > 1 ORDER BY group_id, key_value
{{- end}}

{{define "members of group"}}SELECT key_value FROM {{.Members}} WHERE group_id = {{literal .ID}}{{end}}
{{define "values of people"}}SELECT group_id, key_name, key_text, kind, absent_until FROM {{.Values}}{{end}}
{{define "pins in the graph"}}SELECT key_value, person FROM {{.Pins}} WHERE is_in_graph{{end}}
