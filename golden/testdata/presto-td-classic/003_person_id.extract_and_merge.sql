-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_links";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_links" AS
-- full extraction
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
      WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_web"."idunify_tmp_script_marks" WHERE table_id = 1) AS BIGINT) OR source."time" IS NULL)
      GROUP BY "email", "device"
    ) AS source
  )
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS slots (slot)
)
WHERE follower IS NOT NULL;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_key_values";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_key_values" AS
-- One row for each key value. Its anchor is its smallest leader.
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bitwise_or_agg(tables_1) AS tables_1
FROM "cdp_unification_web"."idunify_tmp_script_person_id_links"
GROUP BY follower;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_bridges";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_bridges" AS
-- Only leaders that share a follower need the loops. Each is linked to that follower's anchor.
SELECT links.leader AS follower, shared.anchor AS leader, bitwise_or_agg(shared.tables_1) AS tables_1
FROM "cdp_unification_web"."idunify_tmp_script_person_id_links" AS links
JOIN (SELECT * FROM "cdp_unification_web"."idunify_tmp_script_person_id_key_values" WHERE may_bridge) AS shared ON shared.follower = links.follower
WHERE links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_first_links";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_person_id_first_links" AS
-- Every link, once.
SELECT DISTINCT follower, leader FROM "cdp_unification_web"."idunify_tmp_script_person_id_links";
