WITH
pairs AS (
  SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
  FROM {{.Earlier}} AS earlier
  LEFT JOIN {{.Later}} AS later ON later.key_value = earlier.key_value
),
counted AS (
  SELECT
    previous_id,
    new_id,
    count(new_id) OVER (PARTITION BY previous_id) AS successors,
    count(*) OVER (PARTITION BY new_id) AS predecessors
  FROM pairs
),
changed AS (
  SELECT
    previous_id,
    new_id,
    CASE
      WHEN new_id IS NULL THEN 'removed'
      WHEN successors > 1 THEN 'split'
      WHEN predecessors > 1 THEN 'merge'
      ELSE 'rename'
    END AS kind
  FROM counted
  WHERE new_id <> previous_id OR successors = 0
{{- with .Issued}}
),
-- A stable id is removed just when it stands for nobody. If only its values are gone, it is merged into the id that it stands for.
followed AS (
  SELECT DISTINCT
    previous_id,
    IF(issued.id IS NOT NULL AND current_id IS NULL, NULL, coalesce(new_id, current_id)) AS new_id,
    CASE
      WHEN issued.id IS NULL THEN kind
      WHEN current_id IS NULL THEN 'removed'
      WHEN new_id IS NULL THEN 'merge'
      ELSE kind
    END AS kind
  FROM {{.}} AS issued
  RIGHT JOIN changed ON changed.previous_id = issued.id
{{- end}}
)
SELECT previous_id, new_id, CAST(kind AS VARCHAR) AS kind, {{.Clock}} AS "time"
FROM {{if .Issued}}followed
WHERE new_id IS NULL OR new_id <> previous_id{{else}}changed{{end}}

{{- define "no changes" -}}
SELECT CAST(NULL AS VARCHAR) AS previous_id, CAST(NULL AS VARCHAR) AS new_id, CAST(NULL AS VARCHAR) AS kind, CAST(NULL AS BIGINT) AS "time"
WHERE false
{{- end}}
