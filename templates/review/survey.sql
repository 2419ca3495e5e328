{{/* Each of these gives a table's id, the number of a key's part or 0, and two numbers. */}}

{{define "survey times" -}}
SELECT {{.Number}}, 0, CAST(min({{.Time.SQL}}) AS BIGINT), CAST(max({{.Time.SQL}}) AS BIGINT)
FROM {{.Rows.From}} AS source
{{- end}}

{{define "problem: odd times" -}}
{{$least := include "seconds" (.Time.With (include "earliest" .Time.SQL))}}{{$most := include "seconds" (.Time.With (include "latest" .Time.SQL)) -}}
SELECT {{literal (print "all times of table " .Rows.Table.Alias " are before 1990 or after 2100. Set its time_unit.")}} AS message
FROM {{.Rows.From}} AS source
HAVING {{$least}} >= 4102444800
  OR {{$most}} BETWEEN 1000000 AND 631151999
  OR {{$least}} >= 20000 AND {{$most}} <= 60000
{{- end}}

{{define "survey path" -}}
SELECT {{.Number}}, {{.Position}}, 0, count(*)
FROM {{.Rows.From}} AS source
WHERE {{.Unusable}}
{{- end}}

{{define "placeholder values"}}SELECT follower FROM {{.KeyValues}} WHERE {{finds "follower" (literal .Pattern)}}{{end}}

{{define "review placeholders"}}SELECT 'placeholders', 0, count(*) FROM {{.}}{{end}}

{{define "shared placeholders" -}}
WITH
link_ends AS (
  SELECT IF(side = 1, follower, leader) AS key_value, IF(side = 1, leader, follower) AS neighbour
  FROM {{.Links}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE follower <> leader
)
SELECT {{template "key number" "key_value"}}, {{template "key text" "key_value"}}, count(DISTINCT neighbour) AS links
FROM link_ends
WHERE key_value IN (SELECT follower FROM {{.Values}})
GROUP BY key_value
HAVING count(DISTINCT neighbour) >= 2
ORDER BY links DESC, key_value
LIMIT 20
{{- end}}
