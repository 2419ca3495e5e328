-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS idunify_scratch.person_id_links;

-- full extraction
CREATE TABLE idunify_scratch.person_id_links AS
WITH
-- orders: its distinct combinations of key cells.
orders_cells AS (
  SELECT
    source.email,
    min(source."time") AS first_seen_at,
    max(source."time") AS last_seen_at
  FROM idunify_scratch.main."source of orders" AS source
  GROUP BY 1
),
-- orders: the valid texts as key values, which start with their key's number so that they sort by rank.
orders_values AS (
  SELECT
    '01' || nullif(source.email, '') AS email,
    first_seen_at,
    last_seen_at
  FROM orders_cells AS source
)
-- orders: each key value of a row, linked to the row's leader.
SELECT
  email AS follower,
  email AS leader,
  first_seen_at,
  last_seen_at,
  CAST(1 AS BIGINT) AS seen_in_tables
FROM orders_values
WHERE email IS NOT NULL;

DROP TABLE IF EXISTS idunify_scratch.person_id_key_values;

-- One row for each key value. Its anchor is its smallest leader.
CREATE TABLE idunify_scratch.person_id_key_values AS
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bit_or(seen_in_tables) AS seen_in_tables
FROM idunify_scratch.person_id_links
GROUP BY follower;

DROP TABLE IF EXISTS idunify_scratch.person_id_loop_0;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE idunify_scratch.person_id_loop_0 AS
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bit_or(shared.seen_in_tables) AS seen_in_tables
FROM idunify_scratch.person_id_links AS links
JOIN idunify_scratch.person_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;

DROP TABLE IF EXISTS idunify_scratch.person_id_links;
