WITH
read_values AS (
  SELECT DISTINCT {{template "key text" "follower"}} AS id, {{template "key number" "follower"}} AS ns
  FROM {{.Links}}
),
touched_leaders AS (
  SELECT DISTINCT leader_id, leader_ns
  FROM {{.Graph}} AS graph
  JOIN read_values ON read_values.id = graph.follower_id AND read_values.ns = graph.follower_ns
)
SELECT graph.*
FROM {{.Graph}} AS graph
JOIN touched_leaders AS touched ON touched.leader_id = graph.leader_id AND touched.leader_ns = graph.leader_ns
