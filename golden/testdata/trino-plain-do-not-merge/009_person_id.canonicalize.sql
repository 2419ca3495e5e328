-- ==== person_id.canonicalize ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_graph;

-- Each key value with the leader of its group.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_graph
COMMENT 'Built by idunify' AS
WITH
-- The links that no value of the do_not_merge_key leads, both ways. Its values start with 01.
other_links AS (
  SELECT IF(side = 1, follower, leader) AS here, IF(side = 1, leader, follower) AS there
  FROM cdp_unification_web.idunify_tmp_script_person_id_links
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE leader >= '02'
),
-- Each value's smallest owner among the claimed values that it is linked to.
contacts AS (
  SELECT links.here, min(claimed.anchor) AS owner
  FROM other_links AS links
  JOIN cdp_unification_web.idunify_tmp_script_person_id_key_values AS claimed ON claimed.follower = links.there AND claimed.anchor < '02'
  GROUP BY links.here
),
unclaimed AS (
  SELECT key_values.follower, coalesce(roots.leader, key_values.follower) AS root, contacts.owner
  FROM cdp_unification_web.idunify_tmp_script_person_id_key_values AS key_values
  LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_loop_1 AS roots ON roots.follower = key_values.follower
  LEFT JOIN contacts AS contacts ON contacts.here = key_values.follower
  WHERE key_values.anchor >= '02'
),
memberships AS (
  -- A value of the do_not_merge_key leads its own group.
  SELECT follower, follower AS leader FROM cdp_unification_web.idunify_tmp_script_person_id_key_values WHERE follower < '02'
  UNION ALL
  -- A claimed value belongs to every group that claims it.
  SELECT DISTINCT follower, leader FROM cdp_unification_web.idunify_tmp_script_person_id_links WHERE leader < '02' AND follower >= '02'
  UNION ALL
  -- A group of the other values goes to the smallest owner of a claimed value that it is linked to.
  SELECT follower, coalesce(min(owner) OVER (PARTITION BY root), root) FROM unclaimed
),
members AS (
  SELECT key_values.*, pairs.leader
  FROM cdp_unification_web.idunify_tmp_script_person_id_key_values AS key_values
  JOIN memberships AS pairs ON pairs.follower = key_values.follower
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

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_groups;

-- One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_groups AS
WITH
totals AS (
  SELECT
    leader_id,
    leader_ns,
    CASE leader_ns
      WHEN 1 THEN 'e23905ff2cd9ae784d'
      WHEN 2 THEN '5652f1bd4501f49dda'
    END AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    bitwise_or_agg(reduce(
      transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)),
      BIGINT '0', (total, part) -> total + part, total -> total
    )) AS seen_in_tables,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS email_count,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS device_count
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_graph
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
  seen_in_tables, email_count, device_count
FROM totals;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_lookup;

-- Each key value with its group's id.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_lookup
COMMENT 'Built by idunify' AS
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
FROM cdp_unification_web.idunify_tmp_script_new_person_id_graph AS graph
JOIN cdp_unification_web.idunify_tmp_script_person_id_groups AS ids ON ids.leader_id = graph.leader_id AND ids.leader_ns = graph.leader_ns;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_loop_1;
