WITH
labels AS (
  SELECT DISTINCT key_value, person FROM {{.Pins}} WHERE is_in_graph
),
pinned_values AS (
  SELECT members.leader, labels.person
  FROM {{.Owners}} AS members
  JOIN labels ON labels.key_value = members.follower
),
pinned_groups AS (
  SELECT leader, min(person) AS first_label, min(person) <> max(person) AS is_contested FROM pinned_values GROUP BY leader
)
SELECT members.follower, members.leader, members.first_seen_at, labels.person AS pinned_as, first_label, is_contested
FROM {{.Owners}} AS members
JOIN pinned_groups ON pinned_groups.leader = members.leader
LEFT JOIN labels ON labels.key_value = members.follower

{{- define "owners of memberships" -}}
SELECT pairs.follower, min(pairs.leader) AS leader, min(first_seen_at) AS first_seen_at
FROM {{.Pairs}} AS pairs
JOIN {{.KeyValues}} AS key_values ON key_values.follower = pairs.follower
GROUP BY pairs.follower
{{- end}}
