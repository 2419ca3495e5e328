-- {{.Comment}}
SELECT
  {{template "key value" .Follower}} AS follower,
  {{template "key value" .Leader}} AS leader,
  follower_first_seen_at AS first_seen_at,
  follower_last_seen_at AS last_seen_at
{{- range .Bits}},
  {{include "bits of table ids" . | indent 2}} AS {{.Column}}
{{- end}}
FROM {{.Graph}}
