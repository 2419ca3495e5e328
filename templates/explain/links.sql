{{/* The links that a run made, for the members of some groups. */}}

{{/* WITH queries that end in members: the values of the groups that own some texts. */}}
{{define "groups around values" -}}
owners AS (
  SELECT min({{template "key value" .Leader}}) AS leader
  FROM {{.Graph}}
  WHERE follower_id IN ({{literals .Texts}})
  GROUP BY follower_ns, follower_id
),
members AS (
  SELECT DISTINCT {{template "key value" .Follower}} AS key_value
  FROM {{.Graph}}
  WHERE {{template "key value" .Leader}} IN (SELECT leader FROM owners)
)
{{- end}}

{{define "members around values" -}}
WITH
{{template "groups around values" .}}
SELECT {{template "key number" "key_value"}}, {{template "key text" "key_value"}} FROM members LIMIT {{.Limit}}
{{- end}}

{{/* WITH queries that follow members, and end in held: for the rows that hold a member, each value that counted in the run. */}}
{{define "values beside members" -}}
keyed AS (
  SELECT
    {{template "seconds" .Time}} AS seen_at,
    {{include "one array" .Values | indent 4}} AS key_values
  FROM {{.Source}} AS source
{{- with .OnlyID}}
  WHERE source.{{name $.IDColumn}} = {{literal .}}
{{- end}}
),
combinations AS (
  SELECT {{template "fingerprint" "key_values"}} AS fingerprint, min(seen_at) AS seen_at, arbitrary(key_values) AS key_values
  FROM {{eachOf "keyed" "key_values" "key_value" | indent 2}}
  WHERE key_value IN (SELECT key_value FROM members)
  GROUP BY 1
),
elements AS (
  SELECT fingerprint, seen_at, key_value FROM {{eachOf "combinations" "key_values" "key_value" | indent 2}}
),
held AS (
  SELECT elements.fingerprint, elements.seen_at, elements.key_value
  FROM {{.Graph}} AS graph
  JOIN elements ON {{template "key text" "elements.key_value"}} = graph.follower_id AND {{template "key number" "elements.key_value"}} = graph.follower_ns
{{- with .Blocked}}
  -- A parent may supply a value that this id blocks in its own rows.
  LEFT JOIN {{.}} AS blocked ON blocked.id = graph.follower_id AND blocked.id_key_type = graph.follower_ns
  WHERE blocked.id IS NULL
{{- end}}
)
{{- end}}

{{define "links of rows" -}}
WITH
{{template "groups around values" .Around}},
{{template "values beside members" .Rows}},
led AS (
  SELECT key_value, min(key_value) OVER (PARTITION BY fingerprint) AS leader, seen_at FROM held
)
SELECT key_value, leader, min(seen_at) FROM led WHERE key_value <> leader GROUP BY key_value, leader
{{- end}}

{{define "links of parent" -}}
WITH
{{template "groups around values" .Around}},
inherited AS (
  SELECT {{template "key value" .Parent.Follower}} AS follower, {{template "key value" .Parent.Leader}} AS leader, follower_first_seen_at
  FROM {{.Parent.Graph}}
)
SELECT follower, leader, follower_first_seen_at
FROM inherited
WHERE follower <> leader AND (follower IN (SELECT key_value FROM members) OR leader IN (SELECT key_value FROM members))
{{- end}}

{{define "without key values" -}}
{{$array := .Values}}{{if not .IsArray}}{{$array = print "ARRAY[" .Values "]"}}{{end -}}
{{filter $array (lambda "kept" (print "kept NOT IN (" (literals .KeyValues) ")"))}}
{{- end}}
