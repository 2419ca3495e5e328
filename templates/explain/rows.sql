-- The combinations of two or more of the groups' values that a table's rows hold.
WITH
member_rows (leader_ns, leader_id, follower_ns, follower_id) AS (
  {{include "explain/members" . | indent 2}}
),
members AS (
  SELECT DISTINCT {{template "key value" .Member}} AS key_value FROM member_rows
{{- with .Blocked}}
  EXCEPT
  SELECT {{template "key value" $.BlockedValue}} FROM {{.}}
{{- end}}
),
keyed AS (
  SELECT
    row_number() OVER () AS row_no,
    {{template "seconds" .Time}} AS seen_at,
    {{include "one array" .Values | indent 4}} AS key_values
  FROM {{.Source}} AS source
{{- if .ByID}}
  WHERE source.{{name .Name}} IN ({{literals .IDs}})
{{- end}}
),
elements AS (
  SELECT row_no, seen_at, key_value FROM {{eachOf "keyed" "key_values" "key_value" | indent 2}}
),
held AS (
  SELECT min(seen_at) AS seen_at, {{text "array_sort(array_agg(DISTINCT key_value))" "array(varchar)"}} AS key_values
  FROM elements
  WHERE key_value IN (SELECT key_value FROM members)
  GROUP BY row_no
  HAVING min(key_value) <> max(key_value)
)
SELECT min(seen_at), count(*), key_values FROM held GROUP BY key_values
