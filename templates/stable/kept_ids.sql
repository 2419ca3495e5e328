WITH
lost AS (
  SELECT * FROM {{.Known}} WHERE key_value IS NULL
),
candidates AS (
{{- if .HasSteps}}
  -- A keeper is first looked for as its key's steps leave it.
  SELECT id, '1' AS preference, CASE keeper_key
{{- range .Keys}}{{if ne .Normalized "keeper"}}
    WHEN {{literal .Name}} THEN {{template "prefix" .Number}} || {{indent 4 .Normalized}}
{{- end}}{{end}}
  END AS key_value
  FROM lost
  UNION ALL
{{- end}}
  -- A live id passes to the best of its previous values.
  SELECT group_id AS id, '2' AS preference, key_value FROM {{.Earlier}}
  WHERE group_id IN (SELECT id FROM lost)
),
successors AS (
  SELECT id, substr(min(preference || held.key_value), 2) AS key_value, min_by(leader, preference || held.key_value) AS leader
  FROM {{.Held}} AS held
  JOIN candidates ON candidates.key_value = held.key_value
  GROUP BY id
)
SELECT
  ids.id,
  current_id,
  is_live,
  issued_at,
  keeper_key,
  keeper,
  IF(keeper IS NULL, NULL, coalesce(absent_since, {{.Clock}})) AS absent_since,
  coalesce(ids.key_value, successors.key_value) AS key_value,
  coalesce(ids.leader, successors.leader) AS leader
FROM {{.Known}} AS ids
LEFT JOIN successors ON successors.id = ids.id
