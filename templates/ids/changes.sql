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
)
SELECT
  previous_id,
  new_id,
  CAST(CASE
    WHEN new_id IS NULL THEN 'removed'
    WHEN successors > 1 THEN 'split'
    WHEN predecessors > 1 THEN 'merge'
    ELSE 'rename'
  END AS VARCHAR) AS kind,
  {{.Clock}} AS "time"
FROM counted
WHERE new_id <> previous_id OR successors = 0

{{- define "no changes" -}}
SELECT CAST(NULL AS VARCHAR) AS previous_id, CAST(NULL AS VARCHAR) AS new_id, CAST(NULL AS VARCHAR) AS kind, CAST(NULL AS BIGINT) AS "time"
WHERE false
{{- end}}
