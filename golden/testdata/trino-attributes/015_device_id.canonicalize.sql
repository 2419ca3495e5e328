-- ==== device_id.canonicalize ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_graph;

-- Each key value with the leader of its group.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_device_id_graph
COMMENT 'Built by idunify'
WITH (bucketed_by = ARRAY['follower_id'], bucket_count = 64) AS
WITH
-- A value's leader is its anchor, or the value that the loops joined that to.
members AS (
  SELECT key_values.*, coalesce(roots.leader, anchor) AS leader
  FROM cdp_unification_web.idunify_tmp_script_device_id_key_values AS key_values
  LEFT JOIN cdp_unification_web.idunify_tmp_script_device_id_loop_1 AS roots ON roots.follower = key_values.anchor
)
SELECT
  substr(members.follower, 3) AS follower_id,
  CAST(substr(members.follower, 1, 2) AS INTEGER) AS follower_ns,
  substr(members.leader, 3) AS leader_id,
  CAST(substr(members.leader, 1, 2) AS INTEGER) AS leader_ns,
  first_seen_at AS follower_first_seen_at,
  last_seen_at AS follower_last_seen_at,
  filter(ARRAY[1], n -> bitwise_and(seen_in_tables, bitwise_left_shift(BIGINT '1', n - 1)) <> 0) AS follower_source_table_ids,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS follower_last_processed_at,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM members AS members;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_device_id_groups;

-- One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key.
CREATE TABLE cdp_unification_web.idunify_tmp_script_device_id_groups AS
WITH
totals AS (
  SELECT
    leader_id,
    leader_ns,
    CASE leader_ns
      WHEN 1 THEN '5652f1bd4501f49dda'
    END AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    bitwise_or_agg(reduce(
      transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)),
      BIGINT '0', (total, part) -> total + part, total -> total
    )) AS seen_in_tables,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS device_count
  FROM cdp_unification_web.idunify_tmp_script_new_device_id_graph
  GROUP BY leader_id, leader_ns
)
SELECT
  to_base64url(to_big_endian_64(bitwise_xor(
    from_big_endian_64(substr(sha256(to_utf8(leader_id)), 1, 8)),
    from_big_endian_64(from_hex(substr(mask, 1, 16)))
  )) || from_hex(substr(mask, 17))) AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  seen_in_tables, device_count
FROM totals;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_lookup;

-- Each key value with its group's id.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_device_id_lookup
COMMENT 'Built by idunify'
WITH (bucketed_by = ARRAY['id'], bucket_count = 64) AS
SELECT
  ids.group_id AS canonical_id,
  graph.follower_id AS id,
  graph.follower_ns AS id_key_type,
  ids.first_seen_at AS canonical_id_first_seen_at,
  ids.last_seen_at AS canonical_id_last_seen_at,
  graph.follower_first_seen_at AS id_first_seen_at,
  graph.follower_last_seen_at AS id_last_seen_at,
  graph.follower_source_table_ids AS id_source_table_ids,
  graph.follower_last_processed_at AS id_last_processed_at,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM cdp_unification_web.idunify_tmp_script_new_device_id_graph AS graph
JOIN cdp_unification_web.idunify_tmp_script_device_id_groups AS ids ON ids.leader_id = graph.leader_id AND ids.leader_ns = graph.leader_ns;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_device_id_loop_1;
