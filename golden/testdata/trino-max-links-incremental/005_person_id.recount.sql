-- ==== person_id.recount ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_still_blocked;

-- Those of them that stay blocked.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_still_blocked AS
WITH
logins_rows AS (
  SELECT "time", email, device FROM cdp_unification_web.enriched_logins AS source
  WHERE NOT coalesce(coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
      IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1), false)
  UNION ALL
  SELECT "time", email, device FROM cdp_unification_web.idunify_tmp_script_logins_fresh_rows AS source
),
logins_with_blocked AS (
  SELECT source.*
  FROM logins_rows AS source
  LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_reached_blocked AS device_if_blocked_blocked
    ON device_if_blocked_blocked.id_key_type = 2 AND device_if_blocked_blocked.id = CAST(source.device AS VARCHAR)
  WHERE CASE
    WHEN CAST(source.device AS VARCHAR) <> ''
      AND device_if_blocked_blocked.id IS NOT NULL
    THEN '02' || CAST(source.device AS VARCHAR)
  END IS NOT NULL
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM logins_with_blocked AS source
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
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value
  FROM cdp_unification_web.idunify_tmp_script_person_id_reached_blocked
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
