-- {{.Purpose}}
SELECT
  {{template "key text" "members.follower"}} AS follower_id,
  {{template "key number" "members.follower"}} AS follower_ns,
  {{template "key text" "members.leader"}} AS leader_id,
  {{template "key number" "members.leader"}} AS leader_ns,
  first_seen_at AS follower_first_seen_at,
  last_seen_at AS follower_last_seen_at,
  {{template "table ids" .Words}} AS follower_source_table_ids,
  {{if .Touched}}coalesce(unread.processed_at, {{.Now}}){{else}}{{.Now}}{{end}} AS follower_last_processed_at,
  {{.Now}} AS "time"
FROM (
  {{indent 2 .Members}}
) AS members
{{- if .Touched}}
-- A value that was not read and keeps its leader keeps its last processed time.
LEFT JOIN (
  SELECT *
  FROM (
    SELECT
      {{template "key value" .Follower}} AS follower,
      {{template "key value" .Leader}} AS leader,
      follower_last_processed_at AS processed_at
    FROM {{.Touched}}
  )
  WHERE follower NOT IN (SELECT follower FROM {{indent 2 .NewLinks}})
) AS unread ON unread.follower = members.follower AND unread.leader = members.leader
{{- end}}
