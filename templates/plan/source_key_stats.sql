-- The distinct values of each key in each table, and the leaders that have a follower there.
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
{{- range $i, $key := .Keys}}
  CAST(sum(IF(key_type = {{add $i 1}}, amount, 0)) AS BIGINT) AS {{name (print "distinct_" .Name)}},
{{- end}}
  {{.Now}} AS "time"
FROM {{template "table names" .}}
LEFT JOIN (
  SELECT table_id, key_type, amount
  FROM (
    SELECT {{template "key number" "follower"}} AS key_type, {{template "table columns" .Words}}, count(*) AS amount
    FROM {{.KeyValues}}
    GROUP BY 1, {{template "table columns" .Words}}
    UNION ALL
    SELECT 0, {{template "table columns" .Words}}, count(*)
    FROM (
      SELECT {{template "merged table columns" .Words}}
      FROM (
        SELECT anchor AS leader, {{template "table columns" .Words}} FROM {{.KeyValues}}
        UNION ALL
        SELECT follower, {{template "table columns" .Words}} FROM {{.Bridges}}
      )
      GROUP BY leader
    )
    GROUP BY {{template "table columns" .Words}}
  )
  CROSS JOIN UNNEST(ARRAY[0] || {{template "table ids" .Words}}) AS seen (table_id)
) AS counts ON counts.table_id = names.table_id
GROUP BY table_name
