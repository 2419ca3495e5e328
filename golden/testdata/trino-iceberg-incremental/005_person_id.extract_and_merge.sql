-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_touched_ids;

-- The published groups that are found again. The others stay as they are.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_touched_ids AS
WITH
reached_ids AS (
  SELECT lookup.persistent_id AS group_id
  FROM cdp_unification_web.person_id_lookup AS lookup
  JOIN cdp_unification_web.idunify_tmp_script_person_id_changed_values AS seeds
    ON substr(seeds.key_value, 3) = lookup.id AND CAST(substr(seeds.key_value, 1, 2) AS INTEGER) = lookup.id_key_type
)
SELECT DISTINCT group_id FROM reached_ids;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_previous_lookup;

-- The touched groups' values.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_previous_lookup AS
SELECT persistent_id, id, id_key_type, id_source_table_ids
FROM cdp_unification_web.person_id_lookup
WHERE persistent_id IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_touched_ids);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_shaken_ids;

-- The groups that may have lost a row.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_shaken_ids AS
WITH
logins_stale AS (
  SELECT * FROM cdp_unification_web.enriched_logins AS source
  WHERE coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
    IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1)
),
of_gone_rows AS (
  SELECT coalesce(source.person_id, '') AS group_id FROM logins_stale AS source
)
SELECT DISTINCT group_id FROM of_gone_rows;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;

-- incremental extraction and merge to the previous graph
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_links AS
WITH
logins_rows AS (
  SELECT "time", email, device FROM cdp_unification_web.enriched_logins AS source
  WHERE NOT coalesce(coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
      IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1), false)
    AND source.person_id IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_shaken_ids)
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

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_previous_graph;

-- The touched groups' rows of the graph.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_previous_graph AS
WITH
previous_graph AS (
  SELECT graph.*
  FROM cdp_unification_web.person_id_graph AS graph
  JOIN cdp_unification_web.idunify_tmp_script_person_id_previous_lookup AS previous
    ON previous.id = graph.follower_id AND previous.id_key_type = graph.follower_ns
)
SELECT * FROM previous_graph;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_key_values;

-- One row for each key value. Its anchor is its smallest leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_key_values AS
WITH
shaken_values AS (
  SELECT persistent_id, id, id_key_type, id_source_table_ids
  FROM cdp_unification_web.idunify_tmp_script_person_id_previous_lookup
  WHERE persistent_id IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_shaken_ids)
),
unshaken AS (
  SELECT graph.*
  FROM cdp_unification_web.idunify_tmp_script_person_id_previous_graph AS graph
  LEFT JOIN shaken_values AS shaken
    ON shaken.id = graph.follower_id AND shaken.id_key_type = graph.follower_ns
  WHERE shaken.id IS NULL
),
all_links AS (
  SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_links
  UNION ALL
  -- The touched groups that have lost no row, as links.
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
    follower_first_seen_at AS first_seen_at,
    follower_last_seen_at AS last_seen_at,
    reduce(
      transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)),
      BIGINT '0', (total, part) -> total + part, total -> total
    ) AS seen_in_tables
  FROM unshaken
)
SELECT
  follower,
  min(leader) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bitwise_or_agg(seen_in_tables) AS seen_in_tables
FROM all_links
GROUP BY follower;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_loop_0;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_loop_0 AS
WITH
shaken_values AS (
  SELECT persistent_id, id, id_key_type, id_source_table_ids
  FROM cdp_unification_web.idunify_tmp_script_person_id_previous_lookup
  WHERE persistent_id IN (SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_shaken_ids)
),
unshaken AS (
  SELECT graph.*
  FROM cdp_unification_web.idunify_tmp_script_person_id_previous_graph AS graph
  LEFT JOIN shaken_values AS shaken
    ON shaken.id = graph.follower_id AND shaken.id_key_type = graph.follower_ns
  WHERE shaken.id IS NULL
),
all_links AS (
  SELECT * FROM cdp_unification_web.idunify_tmp_script_person_id_links
  UNION ALL
  -- The touched groups that have lost no row, as links.
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
    follower_first_seen_at AS first_seen_at,
    follower_last_seen_at AS last_seen_at,
    reduce(
      transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)),
      BIGINT '0', (total, part) -> total + part, total -> total
    ) AS seen_in_tables
  FROM unshaken
)
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bitwise_or_agg(shared.seen_in_tables) AS seen_in_tables
FROM all_links AS links
JOIN cdp_unification_web.idunify_tmp_script_person_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_fresh_rows;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_shaken_ids;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;
