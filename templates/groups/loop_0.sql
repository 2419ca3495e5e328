{{/* What the loops start from, where that is not the bridges. */}}

{{define "distinct links"}}SELECT DISTINCT follower, leader FROM {{.Links}}{{end}}

{{define "unclaimed links" -}}
SELECT DISTINCT links.follower, links.leader{{if not .Classic}}, false AS is_settled{{end}}
FROM {{.Links}} AS links
JOIN {{.KeyValues}} AS followers ON followers.follower = links.follower
JOIN {{.KeyValues}} AS leaders ON leaders.follower = links.leader
WHERE followers.anchor >= '02' AND leaders.anchor >= '02'{{if not .Classic}} AND links.follower <> links.leader{{end}}
{{- end}}
