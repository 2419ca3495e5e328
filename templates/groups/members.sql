{{/* Each key value with the leader of its group. A root is the smallest value that the loops joined a value to. */}}

{{define "members led by root" -}}
SELECT key_values.*, coalesce(roots.leader, anchor) AS leader
FROM {{.KeyValues}} AS key_values
LEFT JOIN {{.Roots}} AS roots ON roots.follower = key_values.anchor
{{- end}}

{{define "members with elected leader" -}}
SELECT
  key_values.*,
  first_value(key_values.follower) OVER (
    PARTITION BY coalesce(roots.leader, anchor)
    ORDER BY {{template "order of election" .}}
  ) AS leader
FROM {{.KeyValues}} AS key_values
LEFT JOIN {{.Roots}} AS roots ON roots.follower = key_values.anchor
{{- end}}

{{define "order of election" -}}
{{if .KeysBeforeTime}}least({{template "key number" "key_values.follower"}}, {{add .KeysBeforeTime 1}}), {{end}}
{{- if .ByFirstSeen}}first_seen_at NULLS LAST, {{end}}key_values.follower
{{- end}}

{{define "members of pairs" -}}
SELECT key_values.*, pairs.leader
FROM {{.KeyValues}} AS key_values
JOIN {{.Pairs}} AS pairs ON pairs.follower = key_values.follower
{{- end}}
