WITH
totals AS (
  SELECT
    leader_id,
    leader_ns,
    {{include "mask" .Keys | indent 4}} AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    {{include "shape" . | indent 4}}
  FROM {{.Graph}}
  GROUP BY leader_id, leader_ns
)
SELECT
  {{include "id value" .Salt | indent 2}} AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  {{names .Shape | indent 2}}
FROM totals

{{- define "ids of lookup"}}SELECT DISTINCT {{.IDColumn}} AS group_id FROM {{.Lookup}}{{end}}

{{- define "shape" -}}
{{range .Bits}}{{bitOr (include "bits of table ids" .)}} AS {{.Column}},
{{end}}
{{- range $i, $key := .Keys}}{{if $i}},
{{end}}count(CASE WHEN follower_ns = {{.Number}} THEN 1 END) AS {{name .CountColumn}}{{end}}
{{- end}}

{{- define "lookup as members" -}}
SELECT {{.IDColumn}} AS group_id, id_key_type AS follower_ns, id_source_table_ids AS follower_source_table_ids
FROM {{.Lookup}}
{{- end}}

{{- define "shapes of groups" -}}
SELECT
  group_id,
  {{include "shape" . | indent 2}}
FROM {{.Graph}}
GROUP BY group_id
{{- end}}
