-- {{.Alias}}: each key value of a row, linked to the row's leader.
SELECT
  {{if .IsSingle}}{{.Leader}} AS {{end}}follower,
  {{indent 2 .Leader}} AS leader,
  first_seen_at,
  last_seen_at
{{- range .Bits}},
  CAST({{.Of $.Number}} AS BIGINT) AS {{.Column}}
{{- end}}
{{- if .IsSingle}}
FROM {{.Values}}
WHERE {{.Leader}} IS NOT NULL
{{- else}}
FROM {{eachOf .Values .All "follower"}}
WHERE follower IS NOT NULL
{{- end}}
