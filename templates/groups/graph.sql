{{if .KeepsProcessedAt -}}
WITH
before_run AS (
  SELECT
    {{template "key value" .Follower}} AS follower,
    {{template "key value" .Leader}} AS leader,
    follower_last_processed_at AS processed_at
  FROM {{.Previous}}
),
-- A value that no change has reached and that keeps its leader keeps its last processed time.
unread AS (
  SELECT * FROM before_run WHERE follower NOT IN (SELECT key_value FROM {{.Seeds}})
)
{{end -}}
SELECT
  {{template "key text" "members.follower"}} AS follower_id,
  {{template "key number" "members.follower"}} AS follower_ns,
  {{template "key text" "members.leader"}} AS leader_id,
  {{template "key number" "members.leader"}} AS leader_ns,
  first_seen_at AS follower_first_seen_at,
  last_seen_at AS follower_last_seen_at,
  {{include "table ids of bits" .Bits | indent 2}} AS follower_source_table_ids,
  {{if .KeepsProcessedAt}}coalesce(unread.processed_at, {{.Clock}}){{else}}{{.Clock}}{{end}} AS follower_last_processed_at,
  {{.Clock}} AS "time"
FROM {{.Members}} AS members
{{- if .KeepsProcessedAt}}
LEFT JOIN unread ON unread.follower = members.follower AND unread.leader = members.leader
{{- end}}
