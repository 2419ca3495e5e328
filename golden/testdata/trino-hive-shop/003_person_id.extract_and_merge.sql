-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_neighbours";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_person_id_neighbours" AS
-- visits: the key values that share a row with a value of a key that has max_links.
SELECT key_value, neighbour
FROM (
  SELECT CASE limited_slot WHEN 1 THEN key_1 END AS key_value, CASE slot WHEN 1 THEN key_1 END AS neighbour
  FROM (
    SELECT
      '03' || nullif(CAST(source."cookie" AS VARCHAR), '') AS key_1,
      CAST(idunify_first AS BIGINT) AS first_seen_at,
      CAST(idunify_last AS BIGINT) AS last_seen_at
    FROM (
      SELECT "cookie", min(source."time") AS idunify_first, max(source."time") AS idunify_last
      FROM "shop"."visits" AS source
      WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_shop"."idunify_tmp_script_marks" WHERE table_id = 1) AS BIGINT) OR source."time" IS NULL)
      GROUP BY "cookie"
    ) AS source
  )
  CROSS JOIN UNNEST(ARRAY[1]) AS limited_slots (limited_slot)
  CROSS JOIN UNNEST(ARRAY[1]) AS slots (slot)
)
WHERE key_value <> neighbour
UNION ALL
-- logins: the key values that share a row with a value of a key that has max_links.
SELECT key_value, neighbour
FROM (
  SELECT CASE limited_slot WHEN 2 THEN key_2 END AS key_value, CASE slot WHEN 1 THEN key_1 WHEN 2 THEN key_2 END AS neighbour
  FROM (
    SELECT
      CASE WHEN lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) <> '' AND lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) NOT IN ('noreply@shop.example') AND regexp_like(lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')), U&'\005CA[^ @]+@[^ @]+(?=(?:\005Cr\005Cn|[\005Cn\005Cr\0085\2028\2029])?\005Cz)') THEN '02' || lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) END AS key_1,
      '03' || nullif(CAST(source."cookie" AS VARCHAR), '') AS key_2,
      CAST(idunify_first AS BIGINT) AS first_seen_at,
      CAST(idunify_last AS BIGINT) AS last_seen_at
    FROM (
      SELECT "email", "cookie", min(source."time") AS idunify_first, max(source."time") AS idunify_last
      FROM "shop"."logins" AS source
      WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_shop"."idunify_tmp_script_marks" WHERE table_id = 2) AS BIGINT) OR source."time" IS NULL)
      GROUP BY "email", "cookie"
    ) AS source
  )
  CROSS JOIN UNNEST(ARRAY[2]) AS limited_slots (limited_slot)
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS slots (slot)
)
WHERE key_value <> neighbour;

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_new_person_id_blocked_keys";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_new_person_id_blocked_keys"
COMMENT 'Built by idunify' AS
-- The values that share rows with more values than their key's max_links allows.
SELECT substr(key_value, 3) AS id, CAST(substr(key_value, 1, 2) AS INTEGER) AS id_key_type, links, (SELECT now FROM "cdp_unification_shop"."idunify_tmp_script_clock") AS "time"
FROM (
  SELECT key_value, count(*) AS links
  FROM (SELECT DISTINCT key_value, neighbour FROM "cdp_unification_shop"."idunify_tmp_script_person_id_neighbours")
  GROUP BY key_value
)
WHERE links > CASE CAST(substr(key_value, 1, 2) AS INTEGER) WHEN 3 THEN 3 END;

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_links";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_person_id_links" AS
-- full extraction
-- visits: each key value of a row, linked to the row's leader.
SELECT follower, leader, first_seen_at, last_seen_at, CAST(1 AS BIGINT) AS tables_1
FROM (
  SELECT
    CASE slot WHEN 1 THEN key_1 END AS follower,
    key_1 AS leader,
    first_seen_at,
    last_seen_at
  FROM (
    SELECT
      CASE WHEN CAST(source."cookie" AS VARCHAR) <> '' AND list_1.excluded IS NULL THEN '03' || CAST(source."cookie" AS VARCHAR) END AS key_1,
      CAST(idunify_first AS BIGINT) AS first_seen_at,
      CAST(idunify_last AS BIGINT) AS last_seen_at
    FROM (
      SELECT "cookie", min(source."time") AS idunify_first, max(source."time") AS idunify_last
      FROM "shop"."visits" AS source
      WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_shop"."idunify_tmp_script_marks" WHERE table_id = 1) AS BIGINT) OR source."time" IS NULL)
      GROUP BY "cookie"
    ) AS source
    LEFT JOIN (SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS excluded FROM "cdp_unification_shop"."idunify_tmp_script_new_person_id_blocked_keys") AS list_1 ON list_1.excluded = '03' || CAST(source."cookie" AS VARCHAR)
  )
  CROSS JOIN UNNEST(ARRAY[1]) AS slots (slot)
)
WHERE follower IS NOT NULL
UNION ALL
-- logins: each key value of a row, linked to the row's leader.
SELECT follower, leader, first_seen_at, last_seen_at, CAST(2 AS BIGINT) AS tables_1
FROM (
  SELECT
    CASE slot WHEN 1 THEN key_1 WHEN 2 THEN key_2 END AS follower,
    coalesce(key_1, key_2) AS leader,
    first_seen_at,
    last_seen_at
  FROM (
    SELECT
      CASE WHEN lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) <> '' AND lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) NOT IN ('noreply@shop.example') AND regexp_like(lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')), U&'\005CA[^ @]+@[^ @]+(?=(?:\005Cr\005Cn|[\005Cn\005Cr\0085\2028\2029])?\005Cz)') THEN '02' || lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) END AS key_1,
      CASE WHEN CAST(source."cookie" AS VARCHAR) <> '' AND list_1.excluded IS NULL THEN '03' || CAST(source."cookie" AS VARCHAR) END AS key_2,
      CAST(idunify_first AS BIGINT) AS first_seen_at,
      CAST(idunify_last AS BIGINT) AS last_seen_at
    FROM (
      SELECT "email", "cookie", min(source."time") AS idunify_first, max(source."time") AS idunify_last
      FROM "shop"."logins" AS source
      WHERE (source."time" <= CAST((SELECT max(mark) FROM "cdp_unification_shop"."idunify_tmp_script_marks" WHERE table_id = 2) AS BIGINT) OR source."time" IS NULL)
      GROUP BY "email", "cookie"
    ) AS source
    LEFT JOIN (SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS excluded FROM "cdp_unification_shop"."idunify_tmp_script_new_person_id_blocked_keys") AS list_1 ON list_1.excluded = '03' || CAST(source."cookie" AS VARCHAR)
  )
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS slots (slot)
)
WHERE follower IS NOT NULL
UNION ALL
-- orders: each key value of a row, linked to the row's leader.
SELECT follower, leader, first_seen_at, last_seen_at, CAST(4 AS BIGINT) AS tables_1
FROM (
  SELECT
    CASE slot WHEN 1 THEN key_1 WHEN 2 THEN key_2 END AS follower,
    coalesce(key_1, key_2) AS leader,
    first_seen_at,
    last_seen_at
  FROM (
    SELECT
      '01' || nullif(CAST(source."member_no" AS VARCHAR), '') AS key_1,
      CASE WHEN lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) <> '' AND lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) NOT IN ('noreply@shop.example') AND regexp_like(lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')), U&'\005CA[^ @]+@[^ @]+(?=(?:\005Cr\005Cn|[\005Cn\005Cr\0085\2028\2029])?\005Cz)') THEN '02' || lower(regexp_replace(CAST(source."email" AS VARCHAR), '\A[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+\z', '')) END AS key_2,
      CAST(idunify_first AS BIGINT) AS first_seen_at,
      CAST(idunify_last AS BIGINT) AS last_seen_at
    FROM (
      SELECT "member_no", "email", min(source."ordered_at") AS idunify_first, max(source."ordered_at") AS idunify_last
      FROM "shop"."orders" AS source
      WHERE (source."ordered_at" <= CAST((SELECT max(mark) FROM "cdp_unification_shop"."idunify_tmp_script_marks" WHERE table_id = 3) AS BIGINT) OR source."ordered_at" IS NULL)
      GROUP BY "member_no", "email"
    ) AS source
  )
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS slots (slot)
)
WHERE follower IS NOT NULL;

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_key_values";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_person_id_key_values" AS
-- One row for each key value. Its anchor is its smallest leader.
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bitwise_or_agg(tables_1) AS tables_1
FROM "cdp_unification_shop"."idunify_tmp_script_person_id_links"
GROUP BY follower;

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_person_id_bridges";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_person_id_bridges" AS
-- Only leaders that share a follower need the loops. Each is linked to that follower's anchor.
SELECT links.leader AS follower, shared.anchor AS leader, bitwise_or_agg(shared.tables_1) AS tables_1
FROM "cdp_unification_shop"."idunify_tmp_script_person_id_links" AS links
JOIN (SELECT * FROM "cdp_unification_shop"."idunify_tmp_script_person_id_key_values" WHERE may_bridge) AS shared ON shared.follower = links.follower
WHERE links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;
