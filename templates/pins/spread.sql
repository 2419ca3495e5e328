SELECT links.there AS follower, coalesce(min(IF(links.there = links.here, label, NULL)), min(label)) AS label
FROM {{.Links}} AS links
JOIN {{.Labels}} AS labels ON labels.follower = links.here
GROUP BY links.there

{{- define "first labels"}}SELECT follower, pinned_as AS label FROM {{.Members}} WHERE is_contested AND pinned_as IS NOT NULL{{end}}

{{- define "unlabelled values" -}}
SELECT count(*) AS unsettled
FROM {{.Members}}
WHERE is_contested AND follower NOT IN (SELECT follower FROM {{.Labels}})
{{- end}}
