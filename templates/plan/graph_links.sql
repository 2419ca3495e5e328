{{/* The rows of a published or a parent's graph, as links. */ -}}
SELECT
  {{template "key value" .Follower}} AS follower,
  {{template "key value" .Leader}} AS leader,
  follower_first_seen_at AS first_seen_at,
  follower_last_seen_at AS last_seen_at
{{- range .Words}},
  {{template "table mask" .}} AS {{.Column}}
{{- end}}
FROM {{.Graph}}
