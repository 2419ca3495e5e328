SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled
  {{- range .Bits}}, {{bitOr (print "shared." .Column)}} AS {{.Column}}{{end}}
FROM {{.Links}} AS links
JOIN {{.KeyValues}} AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor
