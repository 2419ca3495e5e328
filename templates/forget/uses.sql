{{/* For each value: the leader of a row that holds it, that leader's group, and in a row without a leader each blocked value beside it. */ -}}
SELECT in_rows.key_value, leader, owners.group_id, beside, max(last_seen_at) AS last_seen_at
FROM {{.Owners}} AS owners
RIGHT JOIN {{.Uses}} AS in_rows ON in_rows.leader = owners.key_value
GROUP BY 1, 2, 3, 4

{{- define "values of rows with leaders" -}}
{{$rows := printf "(SELECT *, %s AS leader FROM %s) AS led" .Leader .Values -}}
{{if .Blocked -}}
SELECT key_value, leader, IF(leader IS NULL, beside, NULL) AS beside, last_seen_at
FROM {{eachOf (eachOf $rows .All "key_value") (printf "%s || ARRAY[CAST(NULL AS VARCHAR)]" .Blocked) "beside"}}
WHERE key_value = beside OR leader IS NULL AND beside IS NOT NULL AND key_value IS NOT NULL
  OR beside IS NULL AND key_value IN (SELECT key_value FROM {{.Members}})
{{- else -}}
SELECT key_value, leader, CAST(NULL AS VARCHAR) AS beside, last_seen_at
FROM {{eachOf $rows .All "key_value"}}
WHERE key_value IN (SELECT key_value FROM {{.Members}})
{{- end}}
{{- end}}
