-- ==== device_id.extract_and_merge ====

DROP TABLE IF EXISTS idunify_scratch.device_id_links;

-- full extraction
CREATE TABLE idunify_scratch.device_id_links AS
WITH
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.device,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM idunify_scratch.logins_copy AS source
  GROUP BY 1
),
logins_texts AS (
  SELECT
    CAST(source.device AS VARCHAR) AS device,
    first_seen_at,
    last_seen_at
  FROM logins_cells AS source
),
-- logins: the valid texts as key values, which start with their key's number so that they sort by rank.
logins_values AS (
  SELECT
    '01' || nullif(source.device, '') AS device,
    first_seen_at,
    last_seen_at
  FROM logins_texts AS source
)
-- logins: each key value of a row, linked to the row's leader.
SELECT
  device AS follower,
  device AS leader,
  first_seen_at,
  last_seen_at,
  CAST(1 AS BIGINT) AS seen_in_tables
FROM logins_values
WHERE device IS NOT NULL;

DROP TABLE IF EXISTS idunify_scratch.device_id_key_values;

-- One row for each key value. Its anchor is its smallest leader.
CREATE TABLE idunify_scratch.device_id_key_values AS
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bit_or(seen_in_tables) AS seen_in_tables
FROM idunify_scratch.device_id_links
GROUP BY follower;

DROP TABLE IF EXISTS idunify_scratch.device_id_loop_0;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE idunify_scratch.device_id_loop_0 AS
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bit_or(shared.seen_in_tables) AS seen_in_tables
FROM idunify_scratch.device_id_links AS links
JOIN idunify_scratch.device_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;

DROP TABLE IF EXISTS idunify_scratch.device_id_links;
