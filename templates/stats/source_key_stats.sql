WITH
{{template "table names" .Tables}},
loop_0_leaders AS (
  SELECT anchor AS leader, {{names .BitColumns}} FROM {{.KeyValues}}
  UNION ALL
  SELECT follower, {{names .BitColumns}} FROM {{.Bridges}}
),
distinct_leaders AS (
  SELECT {{template "merged bits" .Bits}} FROM loop_0_leaders GROUP BY leader
),
-- Key 0 stands for the leaders.
counts AS (
  SELECT {{template "key number" "follower"}} AS key_type, {{names .BitColumns}}, count(*) AS amount
  FROM {{.KeyValues}}
  GROUP BY 1, {{names .BitColumns}}
  UNION ALL
  SELECT 0, {{names .BitColumns}}, count(*) FROM distinct_leaders GROUP BY {{names .BitColumns}}
),
by_table AS (
  SELECT table_id, key_type, amount
  FROM counts
  CROSS JOIN UNNEST(ARRAY[0] || {{include "table ids of bits" .Bits | indent 2}}) AS seen (table_id)
)
SELECT
  CAST(table_name AS VARCHAR) AS from_table,
  CAST(sum(IF(key_type = 0, amount, 0)) AS BIGINT) AS total_distinct,
{{- range .Keys}}
  CAST(sum(IF(key_type = {{.Number}}, amount, 0)) AS BIGINT) AS {{name (print "distinct_" .Name)}},
{{- end}}
  {{.Clock}} AS "time"
FROM table_names
LEFT JOIN by_table ON by_table.table_id = table_names.table_id
GROUP BY table_name
