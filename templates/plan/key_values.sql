-- One row for each key value. Its anchor is its smallest leader, which is itself only if it has no other.
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  {{template "merged table columns" .Words}}
FROM {{.Links}}
GROUP BY follower
