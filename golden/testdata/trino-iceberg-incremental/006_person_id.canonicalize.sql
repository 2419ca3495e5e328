-- ==== person_id.canonicalize ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_previous_groups";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_previous_groups" AS
-- One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key.
SELECT
  to_base64url(to_big_endian_64(bitwise_xor(
    from_big_endian_64(substr(sha256(to_utf8(leader_id)), 1, 8)),
    from_big_endian_64(from_hex(substr(mask, 1, 16)))
  )) || from_hex(substr(mask, 17))) AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  tables_1,
  values_1,
  values_2
FROM (
  SELECT
    leader_id,
    leader_ns,
    CASE leader_ns WHEN 1 THEN 'e23905ff2cd9ae784d' WHEN 2 THEN '5652f1bd4501f49dda' END AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    bitwise_or_agg(reduce(transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)), BIGINT '0', (total, part) -> total + part, total -> total)) AS tables_1,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS values_1,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS values_2
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_touched"
  GROUP BY leader_id, leader_ns
);

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_graph";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_graph" AS
-- Each key value with the leader of its group.
SELECT
  substr(members.follower, 3) AS follower_id,
  CAST(substr(members.follower, 1, 2) AS INTEGER) AS follower_ns,
  substr(members.leader, 3) AS leader_id,
  CAST(substr(members.leader, 1, 2) AS INTEGER) AS leader_ns,
  first_seen_at AS follower_first_seen_at,
  last_seen_at AS follower_last_seen_at,
  filter(ARRAY[1], n -> bitwise_and(tables_1, bitwise_left_shift(BIGINT '1', n - 1)) <> 0) AS follower_source_table_ids,
  coalesce(unread.processed_at, CAST(1735689600 AS BIGINT)) AS follower_last_processed_at,
  CAST(1735689600 AS BIGINT) AS "time"
FROM (
  SELECT
    key_values.*,
    first_value(key_values.follower) OVER (
      PARTITION BY coalesce(roots.leader, anchor)
      ORDER BY least(CAST(substr(key_values.follower, 1, 2) AS INTEGER), 2), first_seen_at NULLS LAST, key_values.follower
    ) AS leader
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_key_values" AS key_values
  LEFT JOIN "cdp_unification_web"."idunify_tmp_script_person_id_roots" AS roots ON roots.follower = key_values.anchor
) AS members
-- A value that was not read and keeps its leader keeps its last processed time.
LEFT JOIN (
  SELECT *
  FROM (
    SELECT
      CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
      CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
      follower_last_processed_at AS processed_at
    FROM "cdp_unification_web"."idunify_tmp_script_person_id_touched"
  )
  WHERE follower NOT IN (SELECT follower FROM "cdp_unification_web"."idunify_tmp_script_person_id_links")
) AS unread ON unread.follower = members.follower AND unread.leader = members.leader;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_groups";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_groups" AS
-- One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key.
SELECT
  to_base64url(to_big_endian_64(bitwise_xor(
    from_big_endian_64(substr(sha256(to_utf8(leader_id)), 1, 8)),
    from_big_endian_64(from_hex(substr(mask, 1, 16)))
  )) || from_hex(substr(mask, 17))) AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  tables_1,
  values_1,
  values_2
FROM (
  SELECT
    leader_id,
    leader_ns,
    CASE leader_ns WHEN 1 THEN 'e23905ff2cd9ae784d' WHEN 2 THEN '5652f1bd4501f49dda' END AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    bitwise_or_agg(reduce(transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)), BIGINT '0', (total, part) -> total + part, total -> total)) AS tables_1,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS values_1,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS values_2
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_graph"
  GROUP BY leader_id, leader_ns
);

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_lookup";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_lookup" AS
-- Each key value with its group's id.
SELECT
  ids.group_id AS persistent_id,
  graph.follower_id AS id,
  graph.follower_ns AS id_key_type,
  ids.first_seen_at AS persistent_id_first_seen_at,
  ids.last_seen_at AS persistent_id_last_seen_at,
  graph.follower_first_seen_at AS id_first_seen_at,
  graph.follower_last_seen_at AS id_last_seen_at,
  graph.follower_source_table_ids AS id_source_table_ids,
  graph.follower_last_processed_at AS id_last_processed_at,
  CAST(1735689600 AS BIGINT) AS "time"
FROM "cdp_unification_web"."idunify_tmp_script_person_id_graph" AS graph
JOIN "cdp_unification_web"."idunify_tmp_script_person_id_groups" AS ids ON ids.leader_id = graph.leader_id AND ids.leader_ns = graph.leader_ns;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_changes" AS
-- How the previous run's ids relate to this run's.
SELECT
  previous_id,
  new_id,
  CAST(CASE WHEN new_id IS NULL THEN 'removed' WHEN successors > 1 THEN 'split' WHEN predecessors > 1 THEN 'merge' ELSE 'rename' END AS VARCHAR) AS kind,
  CAST(1735689600 AS BIGINT) AS "time"
FROM (
  SELECT
    previous_id,
    new_id,
    count(new_id) OVER (PARTITION BY previous_id) AS successors,
    count(*) OVER (PARTITION BY new_id) AS predecessors
  FROM (
    SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
    FROM (
      SELECT CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS key_value, group_id FROM "cdp_unification_web"."idunify_tmp_script_person_id_previous_groups"
    ) AS earlier
    LEFT JOIN (
      SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, group_id
      FROM "cdp_unification_web"."idunify_tmp_script_person_id_lookup" AS lookup (group_id, id, id_key_type, c4, c5, c6, c7, c8, c9, c10)
    ) AS later ON later.key_value = earlier.key_value
  )
)
WHERE new_id <> previous_id OR successors = 0;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_changes_rows" AS
SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_changes";
