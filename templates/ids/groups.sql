WITH
totals AS (
  SELECT
    leader_id,
    leader_ns,
    {{include "mask" .Keys | indent 4}} AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at
{{- range .Bits}},
    {{bitOr (include "bits of table ids" .) | indent 4}} AS {{.Column}}
{{- end}}
{{- range .Keys}},
    count(CASE WHEN follower_ns = {{.Number}} THEN 1 END) AS {{name .CountColumn}}
{{- end}}
  FROM {{.Graph}}
  GROUP BY leader_id, leader_ns
)
SELECT
  {{include "id value" . | indent 2}} AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  {{names .Shape | indent 2}}
FROM totals

{{- define "ids of lookup"}}SELECT DISTINCT {{.IDColumn}} AS group_id FROM {{.Lookup}}{{end}}
