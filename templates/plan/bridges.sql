-- Only leaders that share a follower need the loops. Each is linked to that follower's anchor.
SELECT links.leader AS follower, shared.anchor AS leader
  {{- range .Words}}, {{bitOr (print "shared." .Column)}} AS {{.Column}}{{end}}
FROM {{.Links}} AS links
JOIN (SELECT * FROM {{.KeyValues}} WHERE may_bridge) AS shared ON shared.follower = links.follower
WHERE links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor
