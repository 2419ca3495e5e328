{{/* What adopt and compare ask about tables that the vendor, or another run, wrote. */}}

{{define "other lookup" -}}
(SELECT {{name .Column}}, id, id_key_type{{range 7}}, 0{{end}} FROM {{.Table}})
{{- end}}

{{define "ids with leaders" -}}
SELECT DISTINCT lookup.group_id, graph.leader_id, lower(names.key_name) AS key_name
FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
LEFT JOIN {{.Graph}} AS graph ON graph.follower_id = lookup.id AND graph.follower_ns = lookup.id_key_type
LEFT JOIN {{.KeyList}} AS names ON names.key_type = graph.leader_ns
{{- end}}

{{define "sample of leaders" -}}
-- Some leaders of each key, with their ids.
SELECT key_name, leader_id, group_id
FROM (
  SELECT lower(names.key_name) AS key_name, graph.leader_id, lookup.group_id,
    row_number() OVER (PARTITION BY graph.leader_ns ORDER BY lookup.group_id) AS place
  FROM {{.Graph}} AS graph
  JOIN {{.Lookup}} AS lookup ({{template "lookup columns"}}) ON lookup.id = graph.leader_id AND lookup.id_key_type = graph.leader_ns
  JOIN {{.KeyList}} AS names ON names.key_type = graph.leader_ns
  WHERE graph.follower_id = graph.leader_id AND graph.follower_ns = graph.leader_ns AND lookup.group_id IS NOT NULL
)
WHERE place <= 25
ORDER BY place
{{- end}}

{{define "unexplained ids" -}}
-- An id is explained if a leader of its values gives it, with the mask of that leader's key.
SELECT count(*), count(CASE WHEN NOT explained THEN 1 END), coalesce(min(CASE WHEN NOT explained THEN group_id END), '')
FROM (
  SELECT group_id, bool_or(coalesce(group_id = {{include "id value" .ID.Salt | indent 2}}, false)) AS explained
  FROM (
    SELECT *, {{if .Masks}}CASE key_name{{range $key, $mask := .Masks}} WHEN {{literal $key}} THEN '{{printf "%x" $mask}}'{{end}} END{{else}}CAST(NULL AS VARCHAR){{end}} AS mask
    FROM (
      {{include "ids with leaders" . | indent 6}}
    )
  )
  GROUP BY group_id
)
{{- end}}

{{define "count changed" -}}
SELECT kind, count(*)
FROM (
  SELECT previous_id, max(kind) AS kind
  FROM (
    {{indent 4 .}}
  )
  GROUP BY previous_id
)
GROUP BY kind
{{- end}}

{{define "list changed" -}}
SELECT previous_id, coalesce(new_id, ''), kind
FROM (
  {{indent 2 .}}
)
ORDER BY 1, 2
{{- end}}
