-- The key values of some groups.
SELECT leader_ns, leader_id, follower_ns, follower_id
FROM {{.Graph}}
WHERE {{range $i, $leader := .Leaders}}{{if $i}} OR {{end}}leader_id = {{literal .Text}} AND leader_ns = {{.Key}}{{end}}
