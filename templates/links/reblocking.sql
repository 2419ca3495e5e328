{{/* Blocked values in an incremental run. */}}

{{define "reached blocked values" -}}
SELECT id, id_key_type, links, "time"
FROM {{.Blocked}}
WHERE {{template "key value" .KeyValue}}
  IN (SELECT key_value FROM {{.Seeds}})
{{- end}}

{{define "other blocked values" -}}
SELECT blocked.id, blocked.id_key_type, blocked.links, blocked."time"
FROM {{.Blocked}} AS blocked
LEFT JOIN {{.Except}} AS excepted
  ON excepted.id = blocked.id AND excepted.id_key_type = blocked.id_key_type
WHERE excepted.id IS NULL
{{- end}}

{{define "seeds that were free" -}}
SELECT key_value FROM {{.Seeds}}
WHERE key_value NOT IN (
  SELECT {{template "key value" .KeyValue}} FROM {{.Except}}
)
{{- end}}

{{define "ids of reassigned rows" -}}
SELECT group_id FROM {{.Freed}}
UNION ALL
SELECT lookup.{{.IDColumn}}
FROM {{.Lookup}} AS lookup
JOIN {{.Newly}} AS blocked ON blocked.id = lookup.id AND blocked.id_key_type = lookup.id_key_type
{{- end}}

{{define "changed loans" -}}
SELECT earlier.lent_to AS group_id
FROM {{.Before}} AS earlier
LEFT JOIN {{.After}} AS later ON later.id = earlier.id AND later.id_key_type = earlier.id_key_type
WHERE earlier.lent_to IS DISTINCT FROM later.lent_to
{{- end}}

{{define "ids of relent rows" -}}
SELECT group_id FROM {{.Changed}} WHERE group_id IS NOT NULL
UNION ALL
-- Before a value was first lent, its rows had no id, or went with another value.
SELECT coalesce(lent_to, '') FROM {{.Before}} WHERE EXISTS (SELECT * FROM {{.Changed}} WHERE group_id IS NULL)
{{- end}}

{{define "ids with borrowers" -}}
SELECT group_id FROM {{.Groups}}
UNION
SELECT lent_to FROM {{.After}} WHERE lent_to IS NOT NULL
UNION
SELECT lent_to FROM {{.Before}}
WHERE lent_to IS NOT NULL AND lent_to NOT IN (SELECT group_id FROM {{.Touched}})
{{- end}}
