WITH
-- Only a row whose leader is of a better key says who used a value.
ranked_uses AS (
  SELECT key_value, leader, row_number() OVER (PARTITION BY key_value ORDER BY last_seen_at DESC NULLS LAST, leader) AS place
  FROM {{.Uses}}
  WHERE substr(leader, 1, 2) < substr(key_value, 1, 2)
),
loans AS (
  SELECT latest.key_value, owners.group_id
  FROM {{.Owners}} AS owners
  JOIN ranked_uses AS latest ON latest.leader = owners.key_value AND latest.place = 1
)
SELECT blocked.id, blocked.id_key_type, blocked.links, loans.group_id AS lent_to, blocked."time"
FROM {{.Blocked}} AS blocked
LEFT JOIN loans ON {{template "key text" "loans.key_value"}} = blocked.id AND {{template "key number" "loans.key_value"}} = blocked.id_key_type

{{- define "uses of blocked values" -}}
SELECT key_value, {{indent 2 .Leader}} AS leader, last_seen_at
FROM {{eachOf .Values .Blocked "key_value"}}
WHERE key_value IS NOT NULL
{{- end}}

{{- define "no uses"}}SELECT CAST(NULL AS VARCHAR) AS key_value, CAST(NULL AS VARCHAR) AS leader, CAST(NULL AS BIGINT) AS last_seen_at{{end}}
{{- define "lent values"}}SELECT * FROM {{.}} WHERE lent_to IS NOT NULL{{end}}
{{- define "ids of lent values"}}SELECT {{template "key value" .KeyValue}} AS key_value, lent_to AS group_id FROM {{.Lent}}{{end}}
