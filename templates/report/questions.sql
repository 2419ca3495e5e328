{{/* What the report asks about one id. */}}

{{define "report rows" -}}
SELECT {{.Number}}, count(*), count({{name .ID}}) FROM {{.Enriched}}
{{- end}}

{{define "report key values" -}}
SELECT table_id, count(*)
FROM {{if .DoNotMerge}}(SELECT DISTINCT follower_id, follower_ns, follower_source_table_ids FROM {{.Graph}}){{else}}{{.Graph}}{{end}}
CROSS JOIN UNNEST(ARRAY[0] || follower_source_table_ids) AS seen (table_id)
GROUP BY table_id
{{- end}}

{{define "report overlap" -}}
-- The groups that each pair of tables shares.
WITH seen AS (
  SELECT DISTINCT group_id, table_id
  FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
  CROSS JOIN UNNEST(id_source_table_ids) AS seen (table_id)
)
SELECT one.table_id, other.table_id, count(*)
FROM seen AS one
JOIN seen AS other ON other.group_id = one.group_id
WHERE one.table_id = other.table_id OR one.table_id IN ({{.Compared}}) AND other.table_id IN ({{.Compared}})
GROUP BY one.table_id, other.table_id
{{- end}}

{{define "report sizes" -}}
-- How many groups have how many values of each key. Key 0 is all keys.
SELECT coalesce(id_key_type, 0), group_size, count(*)
FROM (
  SELECT id_key_type, count(*) AS group_size
  FROM {{.Lookup}} AS lookup ({{template "lookup columns"}})
  GROUP BY GROUPING SETS ((group_id), (group_id, id_key_type))
)
GROUP BY id_key_type, group_size
{{- end}}

{{define "report largest" -}}
SELECT leaders.group_id, largest.leader_ns, largest.leader_id, largest.group_size
FROM (
  SELECT leader_ns, leader_id, count(*) AS group_size
  FROM {{.Graph}}
  GROUP BY leader_ns, leader_id
  HAVING count(*) > 1
  ORDER BY group_size DESC, leader_ns, leader_id
  LIMIT {{.Limit}}
) AS largest
JOIN {{.Lookup}} AS leaders ({{template "lookup columns"}}) ON leaders.id = largest.leader_id AND leaders.id_key_type = largest.leader_ns
ORDER BY largest.group_size DESC, largest.leader_ns, largest.leader_id
{{- end}}

{{define "report blocked" -}}
SELECT id_key_type, id, links, count(*) OVER ()
FROM {{.Table "blocked_keys"}}
ORDER BY links DESC, id_key_type, id
LIMIT {{.Limit}}
{{- end}}

{{define "report history" -}}
-- Each run's number of ids, and the earlier ids that it changed.
SELECT runs."time", max(people){{range .Kinds}}, count(CASE WHEN kind = '{{.}}' THEN 1 END){{end}}
FROM (
  SELECT "time", max(total_distinct) AS people FROM {{.Table "result_key_stats"}} WHERE from_table = '*' GROUP BY "time"
) AS runs
LEFT JOIN (SELECT DISTINCT "time", previous_id, kind FROM {{.Table "changes"}}) AS changes ON changes."time" = runs."time"
GROUP BY runs."time"
ORDER BY runs."time" DESC
LIMIT {{.Limit}}
{{- end}}

{{define "report known" -}}
SELECT count(DISTINCT group_id) FROM {{.Lookup}} AS lookup ({{template "lookup columns"}}) WHERE id_key_type < {{len .Keys}}
{{- end}}

{{define "report reasons" -}}
-- How many rows without an id hold a blocked value, and how many hold any text for a key.
WITH
keyed AS (
  SELECT row_number() OVER () AS row_no, {{include "one array" .Values | indent 2}} AS key_values
  FROM {{.Source}} AS source
  WHERE source.{{name .ID}} IS NULL
),
elements AS (
  SELECT row_no, key_value FROM {{eachOf "keyed" "key_values" "key_value" | indent 2}}
  WHERE key_value IS NOT NULL
)
SELECT
  {{with .Blocked}}count(DISTINCT IF(key_value IN (SELECT {{template "key value" $.BlockedValue}} FROM {{.}}), row_no, NULL)){{else}}0{{end}},
  count(DISTINCT row_no)
FROM elements
{{- end}}
