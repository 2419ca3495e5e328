-- The combinations of two or more of the groups' values that a table's rows hold.
WITH members AS (
  SELECT DISTINCT follower_ns, follower_id
  FROM (
    {{include "explain/members" . | indent 4}}
  )
)
SELECT min({{template "seconds" .Time}}), count(*){{range $i, $column := .Columns}}, key_{{add $i 1}}.follower_id{{end}}
FROM {{.Source}} AS source
{{- range $i, $column := .Columns}}
LEFT JOIN (
  SELECT follower_id FROM members WHERE follower_ns = {{.Key}}
{{- with $.Blocked}}
  EXCEPT SELECT id FROM {{.}} WHERE id_key_type = {{$column.OwnKey}}
{{- end}}
) AS key_{{add $i 1}} ON key_{{add $i 1}}.follower_id = {{.Text}}
{{- end}}
WHERE {{range $i, $column := .Columns}}{{if $i}} + {{end}}IF(key_{{add $i 1}}.follower_id IS NULL, 0, 1){{end}} > 1
GROUP BY {{range $i, $column := .Columns}}{{if $i}}, {{end}}key_{{add $i 1}}.follower_id{{end}}
