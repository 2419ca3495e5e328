-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS idunify_scratch.person_id_touched_ids;

-- The published groups that are found again. The others stay as they are.
CREATE TABLE idunify_scratch.person_id_touched_ids AS
WITH
reached_ids AS (
  SELECT lookup.canonical_id AS group_id
  FROM cdp_unification_web.person_id_lookup AS lookup
  JOIN idunify_scratch.person_id_changed_values AS seeds
    ON substr(seeds.key_value, 3) = lookup.id AND CAST(substr(seeds.key_value, 1, 2) AS INTEGER) = lookup.id_key_type
)
SELECT DISTINCT group_id FROM reached_ids;

DROP TABLE IF EXISTS idunify_scratch.person_id_previous_lookup;

-- The touched groups' values.
CREATE TABLE idunify_scratch.person_id_previous_lookup AS
SELECT canonical_id, id, id_key_type, id_source_table_ids
FROM cdp_unification_web.person_id_lookup
WHERE canonical_id IN (SELECT group_id FROM idunify_scratch.person_id_touched_ids);

DROP TABLE IF EXISTS idunify_scratch.person_id_shaken_ids;

-- The groups that may have lost a row.
CREATE TABLE idunify_scratch.person_id_shaken_ids AS
WITH
logins_stale AS (
  SELECT * FROM cdp_unification_web.enriched_logins AS source
  WHERE coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
    IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1)
),
of_gone_rows AS (
  SELECT coalesce(source.person_id, '') AS group_id FROM logins_stale AS source
)
SELECT DISTINCT group_id FROM of_gone_rows;

DROP TABLE IF EXISTS idunify_scratch.person_id_links;

-- incremental extraction and merge to the previous graph
CREATE TABLE idunify_scratch.person_id_links AS
WITH
logins_rows AS (
  SELECT "time", email, device, score FROM cdp_unification_web.enriched_logins AS source
  WHERE NOT coalesce(coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
      IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1), false)
    AND source.person_id IN (SELECT group_id FROM idunify_scratch.person_id_shaken_ids)
  UNION ALL
  SELECT "time", email, device, score FROM idunify_scratch.logins_fresh_rows AS source
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    min(source."time") AS first_seen_at,
    max(source."time") AS last_seen_at
  FROM logins_rows AS source
  GROUP BY 1, 2
),
logins_texts AS (
  SELECT
    lower(trim(source.email, E' \t\r\n')) AS email,
    source.device,
    first_seen_at,
    last_seen_at
  FROM logins_cells AS source
),
-- logins: the valid texts as key values, which start with their key's number so that they sort by rank.
logins_values AS (
  SELECT
    CASE
      WHEN source.email <> ''
        AND regexp_matches(source.email, '^[^@ ]+@[^@ ]+$')
      THEN '01' || source.email
    END AS email,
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
FROM (SELECT *, unnest(ARRAY[email, device]) AS follower FROM logins_values)
WHERE follower IS NOT NULL;

DROP TABLE IF EXISTS idunify_scratch.person_id_previous_graph;

-- The touched groups' rows of the graph.
CREATE TABLE idunify_scratch.person_id_previous_graph AS
WITH
previous_graph AS (
  SELECT graph.*
  FROM cdp_unification_web.person_id_graph AS graph
  JOIN idunify_scratch.person_id_previous_lookup AS previous
    ON previous.id = graph.follower_id AND previous.id_key_type = graph.follower_ns
)
SELECT * FROM previous_graph;

DROP TABLE IF EXISTS idunify_scratch.person_id_key_values;

-- One row for each key value. Its anchor is its smallest leader.
CREATE TABLE idunify_scratch.person_id_key_values AS
WITH
shaken_values AS (
  SELECT canonical_id, id, id_key_type, id_source_table_ids
  FROM idunify_scratch.person_id_previous_lookup
  WHERE canonical_id IN (SELECT group_id FROM idunify_scratch.person_id_shaken_ids)
),
unshaken AS (
  SELECT graph.*
  FROM idunify_scratch.person_id_previous_graph AS graph
  LEFT JOIN shaken_values AS shaken
    ON shaken.id = graph.follower_id AND shaken.id_key_type = graph.follower_ns
  WHERE shaken.id IS NULL
),
all_links AS (
  SELECT * FROM idunify_scratch.person_id_links
  UNION ALL
  -- The touched groups that have lost no row, as links.
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
    follower_first_seen_at AS first_seen_at,
    follower_last_seen_at AS last_seen_at,
    CAST(list_sum(list_transform(follower_source_table_ids, lambda n: (1::BIGINT << (n - 1)))) AS BIGINT) AS seen_in_tables
  FROM unshaken
)
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bit_or(seen_in_tables) AS seen_in_tables
FROM all_links
GROUP BY follower;

DROP TABLE IF EXISTS idunify_scratch.person_id_loop_0;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE idunify_scratch.person_id_loop_0 AS
WITH
shaken_values AS (
  SELECT canonical_id, id, id_key_type, id_source_table_ids
  FROM idunify_scratch.person_id_previous_lookup
  WHERE canonical_id IN (SELECT group_id FROM idunify_scratch.person_id_shaken_ids)
),
unshaken AS (
  SELECT graph.*
  FROM idunify_scratch.person_id_previous_graph AS graph
  LEFT JOIN shaken_values AS shaken
    ON shaken.id = graph.follower_id AND shaken.id_key_type = graph.follower_ns
  WHERE shaken.id IS NULL
),
all_links AS (
  SELECT * FROM idunify_scratch.person_id_links
  UNION ALL
  -- The touched groups that have lost no row, as links.
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || follower_id AS follower,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' END || leader_id AS leader,
    follower_first_seen_at AS first_seen_at,
    follower_last_seen_at AS last_seen_at,
    CAST(list_sum(list_transform(follower_source_table_ids, lambda n: (1::BIGINT << (n - 1)))) AS BIGINT) AS seen_in_tables
  FROM unshaken
)
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bit_or(shared.seen_in_tables) AS seen_in_tables
FROM all_links AS links
JOIN idunify_scratch.person_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;

DROP TABLE IF EXISTS idunify_scratch.person_id_shaken_ids;

DROP TABLE IF EXISTS idunify_scratch.person_id_links;
