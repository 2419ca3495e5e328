WITH
lost AS (
  SELECT * FROM {{.Known}} WHERE key_value IS NULL
),
previous_values AS (
  SELECT lost.id, {{template "number of keeper" .Keys}} AS keeper_number, earlier.key_value
  FROM {{.Earlier}} AS earlier
  JOIN lost ON lost.id = earlier.group_id
{{- with .Erased}}
  WHERE lost.id NOT IN (SELECT group_id FROM {{.}})
{{- end}}
),
-- A live id passes to the best of its previous values that is still in the graph.
heirs AS (
  SELECT previous.id, keeper_number, held.key_value, held.leader
  FROM {{.Held}} AS held
  JOIN previous_values AS previous ON previous.key_value = held.key_value
),
own_values AS (
  SELECT id, keeper_number, leader, count(IF(substr(key_value, 1, 2) = keeper_number, 1, NULL)) AS amount
  FROM heirs
  GROUP BY id, keeper_number, leader
),
-- A group with a value of the keeper's key that the id did not have may be a stranger who got the laptop or the work address.
strangers AS (
  SELECT own.id, own.leader
  FROM {{.Held}} AS held
  JOIN own_values AS own ON own.leader = held.leader AND own.keeper_number = substr(held.key_value, 1, 2)
  GROUP BY own.id, own.leader
  HAVING count(*) > max(own.amount)
),
candidates AS (
{{- if .HasSteps}}
  -- A keeper is first looked for as its key's steps leave it.
  SELECT id, '1' || held.key_value AS place, held.leader
  FROM {{.Held}} AS held
  JOIN lost ON held.key_value = CASE keeper_key
{{- range .Keys}}{{if ne .Normalized "keeper"}}
    WHEN {{literal .Name}} THEN {{template "prefix" .Number}} || {{indent 4 .Normalized}}
{{- end}}{{end}}
  END
  UNION ALL
{{- end}}
  SELECT heirs.id, '2' || key_value AS place, heirs.leader
  FROM heirs
  LEFT JOIN strangers ON strangers.id = heirs.id AND strangers.leader = heirs.leader
  WHERE strangers.id IS NULL OR substr(key_value, 1, 2) = keeper_number
),
successors AS (
  SELECT id, substr(min(place), 2) AS key_value, min_by(leader, place) AS leader FROM candidates GROUP BY id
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
