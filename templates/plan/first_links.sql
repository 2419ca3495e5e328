{{if .DoNotMerge -}}
-- The loops see only links among values that no value of the do_not_merge_key has claimed.
SELECT DISTINCT links.follower, links.leader
FROM {{.Links}} AS links
JOIN {{.KeyValues}} AS followers ON followers.follower = links.follower
JOIN {{.KeyValues}} AS leaders ON leaders.follower = links.leader
WHERE followers.anchor >= '02' AND leaders.anchor >= '02'{{if not .Classic}} AND links.follower <> links.leader{{end}}
{{- else -}}
-- Every link, once.
SELECT DISTINCT follower, leader FROM {{.Links}}
{{- end}}
