{{/* The people's values: group_id, key_value and last_seen_at. The group_id of a value that is in no group is the empty text. */ -}}
WITH
unfound AS (
  SELECT * FROM {{.Requests}} WHERE request NOT IN (SELECT request FROM {{.Named}})
)
{{- if .Earlier}},
-- An id whose rows were deleted first still names the values that it had.
departed AS (
  SELECT group_id, key_value FROM {{.Earlier}} WHERE group_id IN (SELECT named_id FROM unfound)
{{- with .Issued}}
  UNION
  SELECT id, {{template "number of keeper" $.Keys}} || keeper FROM {{.}} WHERE id IN (SELECT named_id FROM unfound)
{{- end}}
)
{{- end}}
SELECT group_id, key_value, last_seen_at FROM {{.Values}} WHERE group_id IN (SELECT group_id FROM {{.Named}} WHERE verdict = 'found')
UNION ALL
SELECT DISTINCT '', key_value, NULL FROM unfound WHERE key_value IS NOT NULL
{{- if .Earlier}}
UNION ALL
SELECT group_id, key_value, NULL
FROM departed
WHERE key_value NOT IN (SELECT key_value FROM {{.Values}}{{with .Blocked}} UNION ALL SELECT key_value FROM {{.}}{{end}})
{{- end}}
