-- ==== person_id.lend ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys;

-- The blocked values, each with the id that it is lent to.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_blocked_keys
COMMENT 'Built by idunify' AS
WITH
logins_with_blocked AS (
  SELECT source.*
  FROM shop.logins AS source
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_blocked AS cookie_if_blocked_blocked
    ON cookie_if_blocked_blocked.id_key_type = 3 AND cookie_if_blocked_blocked.id = CAST(source.cookie AS VARCHAR)
  WHERE CASE
    WHEN CAST(source.cookie AS VARCHAR) <> ''
      AND cookie_if_blocked_blocked.id IS NOT NULL
    THEN '03' || CAST(source.cookie AS VARCHAR)
  END IS NOT NULL
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.cookie,
    source.cookie AS cookie_if_blocked,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM logins_with_blocked AS source
  WHERE source."time" <= CAST((SELECT logins_mark FROM cdp_unification_shop.idunify_tmp_script_parameters) AS BIGINT)
    OR source."time" IS NULL
  GROUP BY 1, 2, 3
),
logins_texts AS (
  SELECT
    lower(trim(CAST(source.email AS VARCHAR), U&' \0009\000D\000A')) AS email,
    CAST(source.cookie AS VARCHAR) AS cookie,
    CAST(source.cookie_if_blocked AS VARCHAR) AS cookie_if_blocked,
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
    CASE
      WHEN source.cookie_if_blocked <> ''
        AND cookie_if_blocked_blocked.id IS NOT NULL
      THEN '03' || source.cookie_if_blocked
    END AS cookie_if_blocked,
    first_seen_at,
    last_seen_at
  FROM logins_texts AS source
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_blocked AS cookie_blocked
    ON cookie_blocked.id_key_type = 3 AND cookie_blocked.id = source.cookie
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_blocked AS cookie_if_blocked_blocked
    ON cookie_if_blocked_blocked.id_key_type = 3 AND cookie_if_blocked_blocked.id = source.cookie_if_blocked
),
-- Each blocked value, with the leader and the time of the rows that hold it.
uses AS (
  SELECT key_value, coalesce(email, cookie) AS leader, last_seen_at
  FROM logins_values
  CROSS JOIN UNNEST(ARRAY[cookie_if_blocked]) AS each_key_value (key_value)
  WHERE key_value IS NOT NULL
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
),
-- Only a row whose leader is of a better key says who used a value.
ranked_uses AS (
  SELECT key_value, leader, row_number() OVER (PARTITION BY key_value ORDER BY last_seen_at DESC NULLS LAST, leader) AS place
  FROM uses
  WHERE substr(leader, 1, 2) < substr(key_value, 1, 2)
),
loans AS (
  SELECT latest.key_value, owners.group_id
  FROM person_id_of_values AS owners
  JOIN ranked_uses AS latest ON latest.leader = owners.key_value AND latest.place = 1
)
SELECT blocked.id, blocked.id_key_type, blocked.links, loans.group_id AS lent_to, blocked."time"
FROM cdp_unification_shop.idunify_tmp_script_person_id_blocked AS blocked
LEFT JOIN loans ON substr(loans.key_value, 3) = blocked.id AND CAST(substr(loans.key_value, 1, 2) AS INTEGER) = blocked.id_key_type;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_blocked;
