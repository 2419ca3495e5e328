SELECT
  ids.group_id AS {{.IDColumn}},
  graph.follower_id AS id,
  graph.follower_ns AS id_key_type,
  ids.first_seen_at AS {{.IDColumn}}_first_seen_at,
  ids.last_seen_at AS {{.IDColumn}}_last_seen_at,
  graph.follower_first_seen_at AS id_first_seen_at,
  graph.follower_last_seen_at AS id_last_seen_at,
  graph.follower_source_table_ids AS id_source_table_ids,
  graph.follower_last_processed_at AS id_last_processed_at,
  {{.Clock}} AS "time"
FROM {{.Graph}} AS graph
JOIN {{.Groups}} AS ids ON ids.leader_id = graph.leader_id AND ids.leader_ns = graph.leader_ns
