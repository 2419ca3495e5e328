{{/* Candidates with their place: by priority, order_by, position in the list and text. */ -}}
{{if can.SortKeys -}}
SELECT
  *,
  create_sort_key(pool, 'ASC NULLS LAST'{{range .Orders}}, {{.Name}}, '{{.Direction}} NULLS LAST'{{end}}, source_position, 'ASC NULLS LAST', value_text, 'ASC NULLS LAST') AS place
FROM (
  {{include "union" .Candidates | indent 2}}
)
{{- else -}}
SELECT *
FROM (
  SELECT
    *,
    row_number() OVER (
      PARTITION BY group_id, attribute
      ORDER BY pool{{range .Orders}}, {{.Name}} {{.Direction}} NULLS LAST{{end}}, source_position, value_text
    ) AS place
  FROM (
    {{include "union" .Candidates | indent 4}}
  )
)
WHERE place <= {{.Places}}
{{- end}}
