-- One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key.
SELECT
  {{include "id value" . | indent 2}} AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  {{template "table columns" .Words}}
{{- range $i, $key := .Keys}},
  values_{{add $i 1}}
{{- end}}
FROM (
  SELECT
    leader_id,
    leader_ns,
    {{template "mask" .}} AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at
{{- range .Words}},
    {{bitOr (include "table mask" .)}} AS {{.Column}}
{{- end}}
{{- range $i, $key := .Keys}},
    count(CASE WHEN follower_ns = {{add $i 1}} THEN 1 END) AS values_{{add $i 1}}
{{- end}}
  FROM {{.Graph}}
  GROUP BY leader_id, leader_ns
)
