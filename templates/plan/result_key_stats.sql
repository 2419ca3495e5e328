-- The groups seen in each table, and how many values of each key they have.
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
{{- range $i, $key := .Keys}}
  CAST(sum(IF(key_type = {{add $i 1}}, amount, 0)) AS BIGINT) AS {{name (print "distinct_with_" .Name)}},
{{- end}}
{{- range $i, $key := .Keys}}
  max(IF(key_type = {{add $i 1}}, sizes, '')) AS {{name (print "histogram_" .Name)}},
{{- end}}
  {{.Now}} AS "time"
FROM {{template "table names" .}}
LEFT JOIN (
  SELECT
    table_id,
    key_type,
    sum(amount) AS amount,
    {{joinSorted "CAST(group_size AS VARCHAR) || ':' || CAST(amount AS VARCHAR)" "','" "group_size"}} AS sizes
  FROM {{indent 2 .Histogram}}
  GROUP BY table_id, key_type
) AS counts ON counts.table_id = names.table_id
GROUP BY table_name
