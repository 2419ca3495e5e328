WITH
link_counts AS (
  SELECT key_value, count(DISTINCT neighbour) AS links
{{- range .Counts}},
    count(DISTINCT IF(neighbour LIKE '{{printf "%02d" .OfKey}}%', neighbour, NULL)) AS {{name .CountColumn}}
{{- end}}
  FROM {{.Neighbours}}
{{- with .Among}}
  WHERE key_value IN (SELECT key_value FROM {{.}})
{{- end}}
  GROUP BY key_value
)
SELECT
  {{template "key text" "key_value"}} AS id,
  {{template "key number" "key_value"}} AS id_key_type,
  links,
  {{.Clock}} AS "time"
FROM link_counts
WHERE {{range $i, $limit := .Limits}}{{if $i}}
  OR {{end}}{{template "key number" "key_value"}} = {{.KeyNumber}} AND {{name .CountColumn}} > {{.Most}}{{else}}false{{end}}

{{- define "neighbours" -}}
SELECT key_value, neighbour
FROM {{eachOf (eachOf .Values .Limited "key_value") .All "neighbour"}}
WHERE key_value <> neighbour
{{- end}}

{{- define "no neighbours"}}SELECT CAST(NULL AS VARCHAR) AS key_value, CAST(NULL AS VARCHAR) AS neighbour{{end}}
