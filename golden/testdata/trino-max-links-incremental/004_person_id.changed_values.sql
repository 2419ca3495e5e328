-- ==== person_id.changed_values ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_changed_values;

-- The key values that a change has reached.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_changed_values AS
WITH
logins_stale AS (
  SELECT * FROM cdp_unification_web.enriched_logins AS source
  WHERE coalesce((CAST(source."time" AS BIGINT) - IF(CAST(source."time" AS BIGINT) < 0, 86399, 0)) / 86400, -999999999999999)
    IN (SELECT utc_day FROM cdp_unification_web.idunify_tmp_script_reread_days WHERE table_id = 1)
),
-- logins: its fresh rows, and the earlier rows that they replace.
logins_changed AS (
  SELECT "time", email, device FROM cdp_unification_web.idunify_tmp_script_logins_fresh_rows AS source
  UNION ALL
  SELECT "time", email, device FROM logins_stale AS source
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    CAST(min(source."time") AS BIGINT) AS first_seen_at,
    CAST(max(source."time") AS BIGINT) AS last_seen_at
  FROM logins_changed AS source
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
reached AS (
  SELECT key_value FROM logins_values
  CROSS JOIN UNNEST(ARRAY[email, device]) AS each_key_value (key_value)
)
SELECT DISTINCT key_value FROM reached WHERE key_value IS NOT NULL;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_reached_blocked;

-- The blocked values that a change has reached.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_reached_blocked AS
SELECT id, id_key_type, links, "time"
FROM cdp_unification_web.person_id_blocked_keys
WHERE CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id
  IN (SELECT key_value FROM cdp_unification_web.idunify_tmp_script_person_id_changed_values);
