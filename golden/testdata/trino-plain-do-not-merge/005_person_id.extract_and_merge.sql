-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;

-- full extraction
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_links AS
WITH
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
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

-- The loops see only links among values that no value of the do_not_merge_key has claimed.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_loop_0 AS
SELECT DISTINCT links.follower, links.leader, false AS is_settled
FROM cdp_unification_web.idunify_tmp_script_person_id_links AS links
JOIN cdp_unification_web.idunify_tmp_script_person_id_key_values AS followers ON followers.follower = links.follower
JOIN cdp_unification_web.idunify_tmp_script_person_id_key_values AS leaders ON leaders.follower = links.leader
WHERE followers.anchor >= '02' AND leaders.anchor >= '02' AND links.follower <> links.leader;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_bridges;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_bridges AS
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bitwise_or_agg(shared.seen_in_tables) AS seen_in_tables
FROM cdp_unification_web.idunify_tmp_script_person_id_links AS links
JOIN cdp_unification_web.idunify_tmp_script_person_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;
