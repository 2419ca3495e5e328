-- How the previous run's ids relate to this run's.
SELECT
  previous_id,
  new_id,
  CAST(CASE WHEN new_id IS NULL THEN 'removed' WHEN successors > 1 THEN 'split' WHEN predecessors > 1 THEN 'merge' ELSE 'rename' END AS VARCHAR) AS kind,
  {{.Now}} AS "time"
FROM (
  SELECT
    previous_id,
    new_id,
    count(new_id) OVER (PARTITION BY previous_id) AS successors,
    count(*) OVER (PARTITION BY new_id) AS predecessors
  FROM (
    SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
    FROM (
      {{indent 6 .Previous}}
    ) AS earlier
    LEFT JOIN (
      {{indent 6 .Current}}
    ) AS later ON later.key_value = earlier.key_value
  )
)
WHERE new_id <> previous_id OR successors = 0

{{- define "previous leaders"}}SELECT {{template "key value" .Leader}} AS key_value, group_id FROM {{.PreviousGroups}}{{end}}

{{- define "no changes" -}}
SELECT CAST(NULL AS VARCHAR) AS previous_id, CAST(NULL AS VARCHAR) AS new_id, CAST(NULL AS VARCHAR) AS kind, CAST(NULL AS BIGINT) AS "time"
WHERE false
{{- end}}
