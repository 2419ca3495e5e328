{{/* What `forget` takes out of an id's tables. */}}

{{define "forgotten values"}}SELECT DISTINCT key_name, key_text FROM {{.}} WHERE kind = 'forgotten'{{end}}

{{define "forgotten key values" -}}
SELECT CASE key_name{{range .Keys}} WHEN {{literal .Name}} THEN {{template "prefix" .Number}}{{end}} END || key_text AS key_value
FROM {{.Values}}
WHERE key_name IN ({{range $i, $key := .Keys}}{{if $i}}, {{end}}{{literal .Name}}{{end}})
{{- end}}

{{define "columns of changes"}}SELECT previous_id, new_id, kind, "time" FROM {{.}}{{end}}

{{define "leading ids" -}}
{{if .Issued}}SELECT id AS group_id FROM {{.Issued}} WHERE current_id IS NOT NULL
{{- else}}SELECT {{.IDColumn}} AS group_id FROM {{.Lookup}}
{{- end}}
{{- end}}

{{define "ids made from forgotten values" -}}
SELECT {{include "id value" .Salt | indent 2}} AS group_id
FROM (
  SELECT leader_id, {{include "mask" .Keys | indent 2}} AS mask
  FROM (SELECT {{template "key text" "key_value"}} AS leader_id, {{template "key number" "key_value"}} AS leader_ns FROM {{.KeyValues}}) AS leaders
) AS masked
{{- end}}

{{define "ids kept by forgotten values" -}}
SELECT issued.id
FROM {{.Issued}} AS issued
JOIN {{.Values}} AS forgotten ON forgotten.key_name = issued.keeper_key AND forgotten.key_text = issued.keeper
{{- end}}

{{define "ids that held forgotten values" -}}
SELECT group_id FROM {{.Earlier}} WHERE key_value IN (SELECT key_value FROM {{.KeyValues}})
{{- end}}

{{define "ids without successor" -}}
SELECT previous_id FROM {{.Changes}} WHERE new_id IS NULL AND previous_id IN (SELECT group_id FROM {{.Earlier}})
{{- end}}

{{define "first erased ids" -}}
WITH
seeds AS (
  {{include "union" .Seeds | indent 2}}
),
remembered AS (
  SELECT IF(side = 1, previous_id, new_id) AS group_id
  FROM {{.History}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
{{- with .Issued}}
  UNION ALL
  SELECT id FROM {{.}}
{{- end}}
)
SELECT DISTINCT remembered.group_id, true AS is_new
FROM remembered
JOIN seeds ON seeds.group_id = remembered.group_id
WHERE remembered.group_id NOT IN (SELECT group_id FROM {{.Leading}})
{{- end}}

{{define "last changes" -}}
WITH
changes AS (
  SELECT *, max("time") OVER (PARTITION BY previous_id) AS last_time FROM {{.History}}
),
splits AS (
  SELECT previous_id, max("time") AS split_at FROM {{.History}} WHERE kind = 'split' GROUP BY previous_id
),
leads AS (
  SELECT changes.previous_id AS earlier, IF(splits.split_at >= changes."time", NULL, new_id) AS later, 2 AS preference
  FROM changes
  LEFT JOIN splits ON splits.previous_id = changes.new_id
  WHERE changes."time" = last_time AND new_id IS NOT NULL
{{- with .IssuedBefore}}
  UNION ALL
  -- What a stable id stood for until now counts before its changes.
  SELECT id, current_id, 1 FROM {{.}} WHERE current_id <> id
{{- end}}
),
ranked AS (
  SELECT *, min(preference) OVER (PARTITION BY earlier) AS best FROM leads
)
SELECT earlier, later FROM ranked WHERE preference = best AND earlier NOT IN (SELECT group_id FROM {{.Leading}})
{{- end}}

{{define "earlier erased ids" -}}
SELECT group_id, false AS is_new FROM {{.Erased}}
UNION ALL
SELECT earlier, true
FROM {{.Leads}} AS leads
LEFT JOIN {{.Erased}} AS erased ON erased.group_id = leads.later
WHERE earlier NOT IN (SELECT group_id FROM {{.Erased}})
GROUP BY earlier
HAVING count(erased.group_id) = count(*)
{{- end}}

{{define "count new erased ids"}}SELECT count(*) FROM {{.}} WHERE is_new{{end}}

{{define "changes without erased ids" -}}
SELECT *
FROM {{.History}}
WHERE previous_id NOT IN (SELECT group_id FROM {{.Erased}}) AND coalesce(new_id, '') NOT IN (SELECT group_id FROM {{.Erased}})
{{- end}}

{{define "issued without erased ids" -}}
SELECT
  id,
  current_id,
  issued_at,
  IF(forgotten.key_name IS NULL, keeper_key, NULL) AS keeper_key,
  IF(forgotten.key_name IS NULL, keeper, NULL) AS keeper,
  IF(forgotten.key_name IS NULL, absent_since, NULL) AS absent_since,
  "time"
FROM {{.Issued}} AS issued
LEFT JOIN {{.Values}} AS forgotten ON forgotten.key_name = issued.keeper_key AND forgotten.key_text = issued.keeper
WHERE id NOT IN (SELECT group_id FROM {{.Erased}})
{{- end}}

{{define "outcome of erasure" -}}
SELECT group_id, '', 'erased' FROM {{.Erased}}
UNION ALL
SELECT previous_id, coalesce(new_id, ''), kind FROM {{.Changes}} WHERE new_id IS NOT NULL OR previous_id NOT IN (SELECT group_id FROM {{.Erased}})
{{- end}}
