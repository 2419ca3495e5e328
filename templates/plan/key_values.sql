-- One row for each key value. Its anchor is its smallest leader.
SELECT
  follower,
{{- if .Elects}}
  min(leader) AS anchor,
{{- else}}{{/* No leader is larger than its follower here, and passing over the links to itself saves copying texts. */}}
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
{{- end}}
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  {{template "merged table columns" .Words}}
FROM {{.Links}}
GROUP BY follower
