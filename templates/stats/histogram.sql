WITH
shapes AS (
  SELECT {{names .Shape | indent 2}}, count(*) AS amount
  FROM {{.Groups}}
  GROUP BY {{names .Shape | indent 2}}
{{- if .AddsToPrevious}}
  UNION ALL
  -- The touched groups, as they were, are taken from the last run's counts.
  SELECT {{names .Shape | indent 2}}, -count(*)
  FROM {{.PreviousGroups}}
  GROUP BY {{names .Shape | indent 2}}
{{- end}}
),
sizes AS (
  SELECT
    table_id,
    key_type,
    CASE key_type
{{- range .Keys}}
      WHEN {{.Number}} THEN {{name .CountColumn}}
{{- end}}
{{- with .Contacts}}
      WHEN -1 THEN {{include "group size" . | indent 6}}
{{- end}}
      ELSE {{include "group size" .Keys | indent 6}}
    END AS group_size,
    amount
  FROM shapes
  CROSS JOIN UNNEST(ARRAY[0] || {{include "table ids of bits" .Bits | indent 2}}) AS seen (table_id)
  CROSS JOIN UNNEST(ARRAY[{{if .Contacts}}-1, {{end}}0, {{numbers .KeyNumbers | indent 2}}]) AS key_types (key_type)
{{- if .AddsToPrevious}}
  UNION ALL
  {{indent 2 .PreviousHistogram}}
{{- end}}
)
SELECT table_id, key_type, group_size, CAST(sum(amount) AS BIGINT) AS amount
FROM sizes
WHERE group_size > 0
GROUP BY table_id, key_type, group_size
HAVING sum(amount) <> 0

{{- define "group size" -}}
{{$between := " "}}{{if gt (len .) 4}}{{$between = "\n  "}}{{end -}}
{{range $i, $key := .}}{{if $i}}{{$between}}+ {{end}}{{name .CountColumn}}{{end}}
{{- end}}
