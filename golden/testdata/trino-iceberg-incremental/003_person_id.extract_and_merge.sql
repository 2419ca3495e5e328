-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_links";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_links" AS
-- incremental extraction and merge to the previous graph
-- logins: each key value of a row, linked to the row's leader.
SELECT follower, leader, first_seen_at, last_seen_at, CAST(1 AS BIGINT) AS tables_1
FROM (
  SELECT
    CASE slot WHEN 1 THEN key_1 WHEN 2 THEN key_2 END AS follower,
    coalesce(key_1, key_2) AS leader,
    first_seen_at,
    last_seen_at
  FROM (
    SELECT
      '01' || nullif(CAST(source."email" AS VARCHAR), '') AS key_1,
      '02' || nullif(CAST(source."device" AS VARCHAR), '') AS key_2,
      CAST(idunify_first AS BIGINT) AS first_seen_at,
      CAST(idunify_last AS BIGINT) AS last_seen_at
    FROM (
      SELECT "email", "device", min(source."time") AS idunify_first, max(source."time") AS idunify_last
      FROM "web"."logins" AS source
      WHERE source."time" > CAST((SELECT coalesce(max(detail), '-9223372036854775808') FROM "cdp_unification_web"."idunify_state" WHERE kind = 'mark' AND table_id = 1) AS BIGINT) AND source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_web"."idunify_tmp_script_marks" WHERE table_id = 1) AS BIGINT)
      GROUP BY "email", "device"
    ) AS source
  )
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS slots (slot)
)
WHERE follower IS NOT NULL;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_touched";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_touched" AS
-- The previous graph's groups that the new links touch. The other groups stay as they are.
SELECT graph.*
FROM "cdp_unification_web"."person_id_graph" AS graph
JOIN (
  SELECT DISTINCT leader_id, leader_ns
  FROM "cdp_unification_web"."person_id_graph" AS graph
  JOIN (
    SELECT DISTINCT substr(follower, 3) AS id, CAST(substr(follower, 1, 2) AS INTEGER) AS ns
    FROM "cdp_unification_web"."idunify_tmp_script_person_id_links"
  ) AS seen ON seen.id = graph.follower_id AND seen.ns = graph.follower_ns
) AS touched ON touched.leader_id = graph.leader_id AND touched.leader_ns = graph.leader_ns;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_key_values";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_key_values" AS
-- One row for each key value. Its anchor is its smallest leader.
SELECT
  follower,
  min(leader) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bitwise_or_agg(tables_1) AS tables_1
FROM (
  SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_links"
  UNION ALL
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
    follower_first_seen_at AS first_seen_at,
    follower_last_seen_at AS last_seen_at,
    reduce(transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)), BIGINT '0', (total, part) -> total + part, total -> total) AS tables_1
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_touched"
)
GROUP BY follower;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_bridges";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_bridges" AS
-- Only leaders that share a follower need the loops. Each is linked to that follower's anchor.
SELECT links.leader AS follower, shared.anchor AS leader, bitwise_or_agg(shared.tables_1) AS tables_1
FROM (
  SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_links"
  UNION ALL
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
    follower_first_seen_at AS first_seen_at,
    follower_last_seen_at AS last_seen_at,
    reduce(transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)), BIGINT '0', (total, part) -> total + part, total -> total) AS tables_1
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_touched"
) AS links
JOIN (SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_key_values" WHERE may_bridge) AS shared ON shared.follower = links.follower
WHERE links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;
