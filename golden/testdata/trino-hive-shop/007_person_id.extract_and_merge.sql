-- ==== person_id.extract_and_merge ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys;

-- The values that share rows with more values than their key's max_links allows.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys
COMMENT 'Built by idunify' AS
WITH
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.cookie,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM cdp_unification_shop.idunify_tmp_script_logins_copy AS source
  GROUP BY 1, 2
),
logins_texts AS (
  SELECT
    lower(trim(CAST(source.email AS VARCHAR), U&' \0009\000D\000A')) AS email,
    CAST(source.cookie AS VARCHAR) AS cookie,
    first_seen_at,
    last_seen_at
  FROM logins_cells AS source
),
-- logins: the valid texts as key values, which start with their key's number so that they sort by rank.
logins_values AS (
  SELECT
    CASE
      WHEN source.email NOT IN ('', 'noreply@shop.example')
        AND regexp_like(source.email, '^[^@ ]+@[^@ ]+$')
      THEN '02' || source.email
    END AS email,
    '03' || nullif(source.cookie, '') AS cookie,
    first_seen_at,
    last_seen_at
  FROM logins_texts AS source
),
-- Each value of a key that has max_links, with the values that share a row with it.
neighbours AS (
  SELECT key_value, neighbour
  FROM logins_values
  CROSS JOIN UNNEST(ARRAY[cookie]) AS each_key_value (key_value)
  CROSS JOIN UNNEST(ARRAY[email, cookie]) AS each_neighbour (neighbour)
  WHERE key_value <> neighbour
),
link_counts AS (
  SELECT key_value, count(DISTINCT neighbour) AS links,
    count(DISTINCT IF(neighbour LIKE '02%', neighbour, NULL)) AS email_links
  FROM neighbours
  GROUP BY key_value
)
SELECT
  substr(key_value, 3) AS id,
  CAST(substr(key_value, 1, 2) AS INTEGER) AS id_key_type,
  links,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM link_counts
WHERE CAST(substr(key_value, 1, 2) AS INTEGER) = 3 AND email_links > 3;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_links;

-- full extraction
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_links AS
WITH
-- visits: its distinct combinations of key cells.
visits_cells AS (
  SELECT
    source.cookie,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM cdp_unification_shop.idunify_tmp_script_visits_copy AS source
  GROUP BY 1
),
visits_texts AS (
  SELECT
    CAST(source.cookie AS VARCHAR) AS cookie,
    first_seen_at,
    last_seen_at
  FROM visits_cells AS source
),
-- visits: the valid texts as key values, which start with their key's number so that they sort by rank.
visits_values AS (
  SELECT
    CASE
      WHEN source.cookie <> ''
        AND cookie_blocked.id IS NULL
      THEN '03' || source.cookie
    END AS cookie,
    first_seen_at,
    last_seen_at
  FROM visits_texts AS source
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys AS cookie_blocked
    ON cookie_blocked.id_key_type = 3 AND cookie_blocked.id = source.cookie
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.cookie,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM cdp_unification_shop.idunify_tmp_script_logins_copy AS source
  GROUP BY 1, 2
),
logins_texts AS (
  SELECT
    lower(trim(CAST(source.email AS VARCHAR), U&' \0009\000D\000A')) AS email,
    CAST(source.cookie AS VARCHAR) AS cookie,
    first_seen_at,
    last_seen_at
  FROM logins_cells AS source
),
-- logins: the valid texts as key values, which start with their key's number so that they sort by rank.
logins_values AS (
  SELECT
    CASE
      WHEN source.email NOT IN ('', 'noreply@shop.example')
        AND regexp_like(source.email, '^[^@ ]+@[^@ ]+$')
      THEN '02' || source.email
    END AS email,
    CASE
      WHEN source.cookie <> ''
        AND cookie_blocked.id IS NULL
      THEN '03' || source.cookie
    END AS cookie,
    first_seen_at,
    last_seen_at
  FROM logins_texts AS source
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys AS cookie_blocked
    ON cookie_blocked.id_key_type = 3 AND cookie_blocked.id = source.cookie
),
-- orders: its distinct combinations of key cells.
orders_cells AS (
  SELECT
    source.member_no,
    source.email,
    CAST(min(source.ordered_at) AS BIGINT) AS first_seen_at,
    CAST(max(source.ordered_at) AS BIGINT) AS last_seen_at
  FROM cdp_unification_shop.idunify_tmp_script_orders_copy AS source
  GROUP BY 1, 2
),
orders_texts AS (
  SELECT
    CAST(source.member_no AS VARCHAR) AS member_no,
    lower(trim(CAST(source.email AS VARCHAR), U&' \0009\000D\000A')) AS email,
    first_seen_at,
    last_seen_at
  FROM orders_cells AS source
),
-- orders: the valid texts as key values, which start with their key's number so that they sort by rank.
orders_values AS (
  SELECT
    '01' || nullif(source.member_no, '') AS member_no,
    CASE
      WHEN source.email NOT IN ('', 'noreply@shop.example')
        AND regexp_like(source.email, '^[^@ ]+@[^@ ]+$')
      THEN '02' || source.email
    END AS email,
    first_seen_at,
    last_seen_at
  FROM orders_texts AS source
)
-- visits: each key value of a row, linked to the row's leader.
SELECT
  cookie AS follower,
  cookie AS leader,
  first_seen_at,
  last_seen_at,
  CAST(1 AS BIGINT) AS seen_in_tables
FROM visits_values
WHERE cookie IS NOT NULL
UNION ALL
-- logins: each key value of a row, linked to the row's leader.
SELECT
  follower,
  coalesce(email, cookie) AS leader,
  first_seen_at,
  last_seen_at,
  CAST(2 AS BIGINT) AS seen_in_tables
FROM logins_values
CROSS JOIN UNNEST(ARRAY[email, cookie]) AS each_follower (follower)
WHERE follower IS NOT NULL
UNION ALL
-- orders: each key value of a row, linked to the row's leader.
SELECT
  follower,
  coalesce(member_no, email) AS leader,
  first_seen_at,
  last_seen_at,
  CAST(4 AS BIGINT) AS seen_in_tables
FROM orders_values
CROSS JOIN UNNEST(ARRAY[member_no, email]) AS each_follower (follower)
WHERE follower IS NOT NULL;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_key_values;

-- One row for each key value. Its anchor is its smallest leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_key_values AS
SELECT
  follower,
  coalesce(min(nullif(leader, follower)), follower) AS anchor,
  count(nullif(leader, follower)) + max(IF(leader = follower, 1, 0)) > 1 AS may_bridge,
  min(first_seen_at) AS first_seen_at,
  max(last_seen_at) AS last_seen_at,
  bitwise_or_agg(seen_in_tables) AS seen_in_tables
FROM cdp_unification_shop.idunify_tmp_script_person_id_links
GROUP BY follower;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_loop_0;

-- Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_loop_0 AS
SELECT links.leader AS follower, shared.anchor AS leader, false AS is_settled, bitwise_or_agg(shared.seen_in_tables) AS seen_in_tables
FROM cdp_unification_shop.idunify_tmp_script_person_id_links AS links
JOIN cdp_unification_shop.idunify_tmp_script_person_id_key_values AS shared ON shared.follower = links.follower
WHERE shared.may_bridge AND links.leader <> shared.anchor
GROUP BY links.leader, shared.anchor;
