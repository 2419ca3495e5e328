-- One row for each key value. Its anchor is its smallest leader.
SELECT
  follower,
  min(leader) AS anchor,
  min(leader) <> max(leader) AS has_other_leaders,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  {{template "merged table columns" .Words}}
FROM {{.Links}}
GROUP BY follower
