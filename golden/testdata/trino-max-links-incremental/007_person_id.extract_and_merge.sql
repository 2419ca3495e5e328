-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_touched_ids;

-- The published groups that are found again. The others stay as they are.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_touched_ids AS
WITH
reached_ids AS (
  SELECT lookup.canonical_id AS group_id
  FROM cdp_unification_web.person_id_lookup AS lookup
  JOIN cdp_unification_web.idunify_tmp_script_person_id_changed_values AS seeds
    ON substr(seeds.key_value, 3) = lookup.id AND CAST(substr(seeds.key_value, 1, 2) AS INTEGER) = lookup.id_key_type
  UNION ALL
  SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_freed_rows
)
SELECT DISTINCT group_id FROM reached_ids;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_previous_lookup;

-- The touched groups' values.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_previous_lookup AS
SELECT canonical_id, id, id_key_type, id_source_table_ids
FROM cdp_unification_web.person_id_lookup
WHERE canonical_id IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_touched_ids);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_newly_blocked;

-- The values that have come to share rows with more values than their key's max_links allows.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_newly_blocked AS
WITH
logins_rows AS (
  SELECT "time", email, device FROM cdp_unification_web.enriched_logins AS source
  WHERE NOT coalesce(coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
      IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1), false)
    AND coalesce(source.person_id, '') IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_touched_ids)
  UNION ALL
  SELECT "time", email, device FROM cdp_unification_web.idunify_tmp_script_logins_fresh_rows AS source
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM logins_rows AS source
  GROUP BY 1, 2
),
logins_texts AS (
  SELECT
    CAST(source.email AS VARCHAR) AS email,
    CAST(source.device AS VARCHAR) AS device,
    first_seen_at,
    last_seen_at
  FROM logins_cells AS source
),
-- logins: the valid texts as key values, which start with their key's number so that they sort by rank.
logins_values AS (
  SELECT
    '01' || nullif(source.email, '') AS email,
    '02' || nullif(source.device, '') AS device,
    first_seen_at,
    last_seen_at
  FROM logins_texts AS source
),
-- Each value of a key that has max_links, with the values that share a row with it.
neighbours AS (
  SELECT key_value, neighbour
  FROM logins_values
  CROSS JOIN UNNEST(ARRAY[device]) AS each_key_value (key_value)
  CROSS JOIN UNNEST(ARRAY[email, device]) AS each_neighbour (neighbour)
  WHERE key_value <> neighbour
),
counted AS (
  SELECT key_value FROM cdp_unification_web.idunify_tmp_script_person_id_changed_values
  WHERE key_value NOT IN (
    SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id FROM cdp_unification_web.idunify_tmp_script_person_id_reached_blocked
  )
),
link_counts AS (
  SELECT key_value, count(DISTINCT neighbour) AS links
  FROM neighbours
  WHERE key_value IN (SELECT key_value FROM counted)
  GROUP BY key_value
)
SELECT
  substr(key_value, 3) AS id,
  CAST(substr(key_value, 1, 2) AS INTEGER) AS id_key_type,
  links,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM link_counts
WHERE CAST(substr(key_value, 1, 2) AS INTEGER) = 2 AND links > 3;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_blocked_keys;

-- All blocked values.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_blocked_keys
COMMENT 'Built by idunify' AS
SELECT blocked.id, blocked.id_key_type, blocked.links, blocked."time"
FROM cdp_unification_web.person_id_blocked_keys AS blocked
LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_reached_blocked AS excepted
  ON excepted.id = blocked.id AND excepted.id_key_type = blocked.id_key_type
WHERE excepted.id IS NULL
UNION ALL
SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_still_blocked
UNION ALL
SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_newly_blocked;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;

-- incremental extraction and merge to the previous graph
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_links AS
WITH
logins_rows AS (
  SELECT "time", email, device FROM cdp_unification_web.enriched_logins AS source
  WHERE NOT coalesce(coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
      IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1), false)
    AND coalesce(source.person_id, '') IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_touched_ids)
  UNION ALL
  SELECT "time", email, device FROM cdp_unification_web.idunify_tmp_script_logins_fresh_rows AS source
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM logins_rows AS source
  GROUP BY 1, 2
),
logins_texts AS (
  SELECT
    CAST(source.email AS VARCHAR) AS email,
    CAST(source.device AS VARCHAR) AS device,
    first_seen_at,
    last_seen_at
  FROM logins_cells AS source
),
-- logins: the valid texts as key values, which start with their key's number so that they sort by rank.
logins_values AS (
  SELECT
    '01' || nullif(source.email, '') AS email,
    CASE
      WHEN source.device <> ''
        AND device_blocked.id IS NULL
      THEN '02' || source.device
    END AS device,
    first_seen_at,
    last_seen_at
  FROM logins_texts AS source
  LEFT JOIN cdp_unification_web.idunify_tmp_script_new_person_id_blocked_keys AS device_blocked
    ON device_blocked.id_key_type = 2 AND device_blocked.id = source.device
)
-- logins: each key value of a row, linked to the row's leader.
SELECT
  follower,
  coalesce(email, device) AS leader,
  first_seen_at,
  last_seen_at,
  CAST(1 AS BIGINT) AS seen_in_tables
FROM logins_values
CROSS JOIN UNNEST(ARRAY[email, device]) AS each_follower (follower)
WHERE follower IS NOT NULL;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_key_values;

-- One row for each key value. Its anchor is its smallest leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_key_values AS
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bitwise_or_agg(seen_in_tables) AS seen_in_tables
FROM cdp_unification_web.idunify_tmp_script_person_id_links
GROUP BY follower;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_loop_0;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_loop_0 AS
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bitwise_or_agg(shared.seen_in_tables) AS seen_in_tables
FROM cdp_unification_web.idunify_tmp_script_person_id_links AS links
JOIN cdp_unification_web.idunify_tmp_script_person_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_fresh_rows;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_reached_blocked;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_still_blocked;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;
