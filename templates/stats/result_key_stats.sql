WITH
{{template "table names" .Tables}},
by_key AS (
  SELECT
    table_id,
    key_type,
    sum(amount) AS amount,
    {{joinSorted "CAST(group_size AS VARCHAR) || ':' || CAST(amount AS VARCHAR)" "','" "group_size"}} AS sizes
  FROM {{.Histogram}}
  GROUP BY table_id, key_type
)
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
{{- range .Keys}}
  CAST(sum(IF(key_type = {{.Number}}, amount, 0)) AS BIGINT) AS {{name (print "distinct_with_" .Name)}},
{{- end}}
{{- range .Keys}}
  max(IF(key_type = {{.Number}}, sizes, '')) AS {{name (print "histogram_" .Name)}},
{{- end}}
  {{.Clock}} AS "time"
FROM table_names
LEFT JOIN by_key ON by_key.table_id = table_names.table_id
GROUP BY table_name
