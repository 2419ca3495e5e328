WITH
keepers AS (
  SELECT
    plain.*,
    {{include "key value" .Leader | indent 4}} AS leader,
    {{include "mask" .Keys | indent 4}} AS mask
  FROM {{.Groups}} AS plain
)
SELECT
  CASE
    WHEN chosen.id IS NOT NULL THEN chosen.id
    WHEN taken.id IS NULL THEN group_id
    -- No id is issued twice, so the hash gets a number that no earlier run has used.
    ELSE {{idValue (print (include "salted leader" .Salt) " || chr(10) || issued.amount") "mask" | indent 4}}
  END AS group_id,
  chosen.id IS NULL AS is_new,
  -- A better key takes over as keeper, unless two keepers of one key may yet be parted again.
  IF(chosen.id IS NULL OR substr({{template "best value" .}}, 1, 2) < chosen.key_number AND NOT chosen.has_rival, {{template "best value" .}}, NULL) AS new_keeper,
  keepers.leader,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  {{names .Shape | indent 2}}
FROM keepers
LEFT JOIN {{.Chosen}} AS chosen ON chosen.leader = keepers.leader
LEFT JOIN {{.All}} AS taken ON taken.id = keepers.group_id
{{- with .Best}}
JOIN {{.}} AS best ON best.leader = keepers.leader
{{- end}}
CROSS JOIN (SELECT CAST(count(*) AS VARCHAR) AS amount FROM {{.All}}) AS issued

{{- define "best value"}}{{if .Best}}best.key_value{{else}}keepers.leader{{end}}{{end}}
{{- define "best values"}}SELECT leader, min(key_value) AS key_value FROM {{.}} GROUP BY leader{{end}}

{{- /* A place is a text that sorts as the ids do: one character for being live, two for the key, 19 for the time, and then the id. */}}
{{- define "first id of each key" -}}
SELECT
  leader,
  min(IF(is_live, '0', '1') || substr(key_value, 1, 2) || CAST(issued_at + 4000000000000000000 AS VARCHAR) || id) AS place,
  count(*) AS ids
FROM {{.}}
WHERE leader IS NOT NULL
GROUP BY leader, substr(key_value, 1, 2)
{{- end}}

{{- define "chosen ids" -}}
SELECT leader, substr(min(place), 23) AS id, substr(min(place), 2, 2) AS key_number, min_by(ids, place) > 1 AS has_rival
FROM {{.}}
GROUP BY leader
{{- end}}
