-- ==== person_id.changed_values ====

DROP TABLE IF EXISTS idunify_scratch.person_id_changed_values;

-- The key values that a change has reached.
CREATE TABLE idunify_scratch.person_id_changed_values AS
WITH
logins_stale AS (
  SELECT * FROM cdp_unification_web.enriched_logins AS source
  WHERE coalesce((source."time" - IF(source."time" < 0, 86399, 0)) // 86400, -999999999999999)
    IN (SELECT utc_day FROM idunify_scratch.reread_days WHERE table_id = 1)
),
-- logins: its fresh rows, and the earlier rows that they replace.
logins_changed AS (
  SELECT "time", email, device, score FROM idunify_scratch.logins_fresh_rows AS source
  UNION ALL
  SELECT "time", email, device, score FROM logins_stale AS source
),
-- logins: its distinct combinations of key cells.
logins_cells AS (
  SELECT
    source.email,
    source.device,
    min(source."time") AS first_seen_at,
    max(source."time") AS last_seen_at
  FROM logins_changed AS source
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
),
reached AS (
  SELECT key_value FROM (SELECT *, unnest(ARRAY[email, device]) AS key_value FROM logins_values)
)
SELECT DISTINCT key_value FROM reached WHERE key_value IS NOT NULL;
