-- The previous graph's groups that the new links touch. The other groups stay as they are.
{{- if .All}}
-- Debug tables are wanted, so all groups count as touched.
SELECT * FROM {{.Graph}}
{{- else}}
SELECT graph.*
FROM {{.Graph}} AS graph
JOIN (
  SELECT DISTINCT leader_id, leader_ns
  FROM {{.Graph}} AS graph
  JOIN (
    SELECT DISTINCT {{template "key text" "follower"}} AS id, {{template "key number" "follower"}} AS ns
    FROM {{indent 4 .Links}}
  ) AS seen ON seen.id = graph.follower_id AND seen.ns = graph.follower_ns
) AS touched ON touched.leader_id = graph.leader_id AND touched.leader_ns = graph.leader_ns
{{- end}}
