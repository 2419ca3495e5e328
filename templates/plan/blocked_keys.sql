-- The values that share rows with more values than their key's max_links allows.
SELECT {{template "key text" "key_value"}} AS id, {{template "key number" "key_value"}} AS id_key_type, links, {{.Now}} AS "time"
FROM (
{{- if .Neighbours}}
  SELECT key_value, count(*) AS links
  FROM (SELECT DISTINCT key_value, neighbour FROM {{indent 2 .Neighbours}})
  GROUP BY key_value
{{- else}}
  SELECT CAST(NULL AS VARCHAR) AS key_value, CAST(NULL AS BIGINT) AS links
{{- end}}
)
WHERE links > CASE {{template "key number" "key_value"}}{{range $i, $key := .Keys}}{{if .MaxLinks}} WHEN {{add $i 1}} THEN {{.MaxLinks}}{{end}}{{end}} END

{{- define "blocked values"}}(SELECT {{template "key value" .KeyValue}} AS excluded FROM {{.Table}}){{end}}
