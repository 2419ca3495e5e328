SELECT
  follower,
{{- if .LeadersMayRankLower}}
  min(leader) AS anchor,
{{- else}}{{/* Passing over a value's links to itself saves copying texts. */}}
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
{{- end}}
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  {{template "merged bits" .Bits}}
FROM {{.Links}}
GROUP BY follower
