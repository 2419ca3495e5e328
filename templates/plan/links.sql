-- {{.Alias}}: each key value of a row, linked to the row's leader.
SELECT follower, leader, first_seen_at, last_seen_at
  {{- range .Words}}, CAST({{.Bit $.Number}} AS BIGINT) AS {{.Column}}{{end}}
FROM (
  SELECT
    {{template "slot" .Slots}} AS follower,
    {{.Leader}} AS leader,
    first_seen_at,
    last_seen_at
  FROM (
    {{indent 4 .Rows}}
  )
  CROSS JOIN UNNEST({{template "numbers" .Slots.Numbers}}) AS slots (slot)
)
WHERE follower IS NOT NULL

{{- define "extraction" -}}
-- {{if .Incremental}}incremental extraction and merge to the previous graph{{else}}full extraction{{end}}
{{- end}}
