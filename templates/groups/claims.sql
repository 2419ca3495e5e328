{{/* The groups under a do_not_merge_key. Its values start with 01, so a value whose anchor is below 02 is claimed. */}}

{{define "links both ways" -}}
SELECT IF(side = 1, follower, leader) AS here, IF(side = 1, leader, follower) AS there
FROM {{.Links}}
CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
WHERE leader >= '02'
{{- end}}

{{define "contacts" -}}
SELECT links.here, min(claimed.anchor) AS owner
FROM {{.BothWays}} AS links
JOIN {{.KeyValues}} AS claimed ON claimed.follower = links.there AND claimed.anchor < '02'
GROUP BY links.here
{{- end}}

{{define "unclaimed" -}}
SELECT key_values.follower, coalesce(roots.leader, key_values.follower) AS root, contacts.owner
FROM {{.KeyValues}} AS key_values
LEFT JOIN {{.Roots}} AS roots ON roots.follower = key_values.follower
LEFT JOIN {{.Contacts}} AS contacts ON contacts.here = key_values.follower
WHERE key_values.anchor >= '02'
{{- end}}

{{define "memberships" -}}
-- A value of the do_not_merge_key leads its own group.
SELECT follower, follower AS leader FROM {{.KeyValues}} WHERE follower < '02'
UNION ALL
-- A claimed value belongs to every group that claims it.
SELECT DISTINCT follower, leader FROM {{.Links}} WHERE leader < '02' AND follower >= '02'
UNION ALL
-- A group of the other values goes to the smallest owner of a claimed value that it is linked to.
SELECT follower, coalesce(min(owner) OVER (PARTITION BY root), root) FROM {{.Unclaimed}}
{{- end}}
