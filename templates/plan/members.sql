{{/* Each key value with the leader of its group, or of each of its groups. */ -}}
{{if .DoNotMerge -}}
SELECT key_values.*, memberships.leader
FROM {{.KeyValues}} AS key_values
JOIN (
  -- A value of the do_not_merge_key leads its own group.
  SELECT follower, follower AS leader FROM {{.KeyValues}} WHERE follower < '02'
  UNION ALL
  -- A claimed value belongs to every group that claims it.
  SELECT DISTINCT follower, leader FROM {{indent 2 .Links}} WHERE leader < '02' AND follower >= '02'
  UNION ALL
  -- A group of the other values goes to the smallest owner of a claimed value that it is linked to.
  SELECT follower, coalesce(min(owner) OVER (PARTITION BY root), root)
  FROM (
    SELECT unclaimed.follower, coalesce(roots.leader, unclaimed.follower) AS root, contacts.owner
    FROM {{.KeyValues}} AS unclaimed
    LEFT JOIN {{.Roots}} AS roots ON roots.follower = unclaimed.follower
    LEFT JOIN (
      SELECT ends.here, min(claimed.anchor) AS owner
      FROM (
        SELECT IF(side = 1, follower, leader) AS here, IF(side = 1, leader, follower) AS there
        FROM {{indent 8 .Links}}
        CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
        WHERE leader >= '02'
      ) AS ends
      JOIN {{.KeyValues}} AS claimed ON claimed.follower = ends.there AND claimed.anchor < '02'
      GROUP BY ends.here
    ) AS contacts ON contacts.here = unclaimed.follower
    WHERE unclaimed.anchor >= '02'
  )
) AS memberships ON memberships.follower = key_values.follower
{{- else -}}
SELECT
  key_values.*,
{{- if .Elects}}
  first_value(key_values.follower) OVER (
    PARTITION BY coalesce(roots.leader, anchor)
    ORDER BY {{if .KeysBeforeTime}}least({{template "key number" "key_values.follower"}}, {{add .KeysBeforeTime 1}}), {{end}}
      {{- if .Persistent}}first_seen_at NULLS LAST, {{end}}key_values.follower
  ) AS leader
{{- else}}
  coalesce(roots.leader, anchor) AS leader
{{- end}}
FROM {{.KeyValues}} AS key_values
LEFT JOIN {{.Roots}} AS roots ON roots.follower = key_values.anchor
{{- end}}
