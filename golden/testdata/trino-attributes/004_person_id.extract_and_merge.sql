-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;

-- full extraction
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_links AS
WITH
-- calls: its distinct combinations of key cells.
calls_cells AS (
  SELECT
    source.phone,
    source.device,
    (CAST(min(source.at_ms) AS BIGINT) - IF(CAST(min(source.at_ms) AS BIGINT) < 0, 999, 0)) / 1000 AS first_seen_at,
    (CAST(max(source.at_ms) AS BIGINT) - IF(CAST(max(source.at_ms) AS BIGINT) < 0, 999, 0)) / 1000 AS last_seen_at
  FROM cdp_unification_web.idunify_tmp_script_calls_copy AS source
  GROUP BY 1, 2
),
calls_texts AS (
  SELECT
    regexp_replace(CAST(source.phone AS VARCHAR), '[^0-9]+', '') AS phone,
    CAST(source.device AS VARCHAR) AS device,
    first_seen_at,
    last_seen_at
  FROM calls_cells AS source
),
-- calls: the valid texts as key values, which start with their key's number so that they sort by rank.
calls_values AS (
  SELECT
    '01' || nullif(source.phone, '') AS phone,
    '02' || nullif(source.device, '') AS device,
    first_seen_at,
    last_seen_at
  FROM calls_texts AS source
),
-- contacts: its distinct combinations of key cells.
contacts_cells AS (
  SELECT
    source.phone,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM cdp_unification_web.idunify_tmp_script_contacts_copy AS source
  GROUP BY 1
),
contacts_texts AS (
  SELECT
    regexp_replace(CAST(source.phone AS VARCHAR), '[^0-9]+', '') AS phone,
    first_seen_at,
    last_seen_at
  FROM contacts_cells AS source
),
-- contacts: the valid texts as key values, which start with their key's number so that they sort by rank.
contacts_values AS (
  SELECT
    '01' || nullif(source.phone, '') AS phone,
    first_seen_at,
    last_seen_at
  FROM contacts_texts AS source
)
-- calls: each key value of a row, linked to the row's leader.
SELECT
  follower,
  coalesce(phone, device) AS leader,
  first_seen_at,
  last_seen_at,
  CAST(1 AS BIGINT) AS seen_in_tables
FROM calls_values
CROSS JOIN UNNEST(ARRAY[phone, device]) AS each_follower (follower)
WHERE follower IS NOT NULL
UNION ALL
-- contacts: each key value of a row, linked to the row's leader.
SELECT
  phone AS follower,
  phone AS leader,
  first_seen_at,
  last_seen_at,
  CAST(2 AS BIGINT) AS seen_in_tables
FROM contacts_values
WHERE phone IS NOT NULL;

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

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;
