-- How many groups seen in each table have how many values of each key. Table 0 is all tables, and key 0 all keys.
{{- if .PreviousGroups}}
-- The counts add up, so the touched groups' old counts are taken from the previous run's, and their new ones added.
{{- end}}
SELECT table_id, key_type, group_size, CAST(sum(amount) AS BIGINT) AS amount
FROM (
  SELECT
    table_id,
    key_type,
    CASE key_type
      {{- range $i, $key := .Keys}} WHEN {{add $i 1}} THEN values_{{add $i 1}}{{end}} ELSE {{template "group size" .}} END AS group_size,
    amount
  FROM (
    SELECT {{template "group shape" .}}, count(*) AS amount
    FROM {{.Groups}}
    GROUP BY {{template "group shape" .}}
{{- if .PreviousGroups}}
    UNION ALL
    SELECT {{template "group shape" .}}, -count(*)
    FROM {{.PreviousGroups}}
    GROUP BY {{template "group shape" .}}
{{- end}}
  )
  CROSS JOIN UNNEST(ARRAY[0] || {{template "table ids" .Words}}) AS seen (table_id)
  CROSS JOIN UNNEST(ARRAY[0{{range $i, $key := .Keys}}, {{add $i 1}}{{end}}]) AS key_types (key_type)
{{- if .PreviousGroups}}
  UNION ALL
  {{template "previous histogram" .}}
{{- end}}
)
WHERE group_size > 0
GROUP BY table_id, key_type, group_size
HAVING sum(amount) <> 0

{{- define "group size"}}{{range $i, $key := .Keys}}{{if $i}} + {{end}}values_{{add $i 1}}{{end}}{{end}}
{{- define "group shape"}}{{template "table columns" .Words}}{{range $i, $key := .Keys}}, values_{{add $i 1}}{{end}}{{end}}
{{- define "previous histogram" -}}
SELECT table_id, key_type, group_size, amount FROM {{.State}} WHERE kind = 'histogram' AND name = {{literal .Name}}
{{- end}}
