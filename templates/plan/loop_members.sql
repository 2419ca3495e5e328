{{/* The links after some loops, for a debug table. */ -}}
SELECT key_values.*, links.leader
FROM {{.KeyValues}} AS key_values
JOIN (
{{- if .Whole}}
  SELECT DISTINCT follower, leader FROM {{indent 2 .Loop}}
{{- else}}
  SELECT key_values.follower, coalesce(roots.leader, anchor) AS leader
  FROM {{.KeyValues}} AS key_values
  LEFT JOIN {{.Loop}} AS roots ON roots.follower = key_values.anchor
{{- end}}
) AS links ON links.follower = key_values.follower
