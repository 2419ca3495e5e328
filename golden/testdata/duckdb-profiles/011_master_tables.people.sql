-- ==== master_tables.people ====

-- changed_at needs the earlier people to have the same columns.
SELECT error(message)
FROM (
  WITH
  earlier_columns AS (
    SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(column_comment, '') AS column_comment
    FROM (FROM information_schema.columns WHERE lower(table_catalog) = lower(current_database())) AS columns
    WHERE lower(table_schema) = 'cdp_unification_shop' AND lower(table_name) IN ('people')
  )
  SELECT 'people' || ' has other columns than this script writes, so it cannot tell which rows changed. '
    || 'Use `idunify run` once; or drop the table and run the full script, which gives every row a new changed_at.' AS message
  FROM earlier_columns
  HAVING count(*) > 0 AND (count(*) <> 7 OR count_if(column_name NOT IN (
    'person_id', 'orders', 'spend', 'emails', 'consent', 'changed_at', 'time'
  )) > 0)
) AS problems;

DROP TABLE IF EXISTS idunify_scratch.people_profiles;

-- The profiles as they are now.
CREATE TABLE idunify_scratch.people_profiles AS
WITH
-- orders: its candidates.
orders_candidates AS (
  SELECT source.person_id AS group_id, source.total AS candidate
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.total IS NOT NULL
),
orders_picks AS (
  SELECT group_id, count(*) AS orders
  FROM orders_candidates
  GROUP BY group_id
),
-- spend: its candidates.
spend_candidates AS (
  SELECT source.person_id AS group_id,
    CAST(CASE
      WHEN regexp_matches(source.total, '^ *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *\z')
        AND coalesce(length(regexp_extract(source.total, '\.([0-9]*)', 1)), 0)
          - coalesce(TRY_CAST(regexp_extract(source.total, '[eE]([-+]?[0-9]+)', 1) AS INTEGER), 0) <= 2
      THEN trim(source.total)
      ELSE error('orders.total holds "' || substr(source.total, 1, 100)
        || '", which is no number of at most 2 decimal places. Mend it and run in full, or load and compile again.')
    END AS DECIMAL(38, 2)) AS candidate
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.total IS NOT NULL
    AND (status = 'paid')
),
spend_picks AS (
  SELECT group_id, CAST(sum(candidate) AS DECIMAL(38, 2)) AS spend
  FROM spend_candidates
  GROUP BY group_id
),
-- emails: its candidates.
emails_candidates AS (
  SELECT source.person_id AS group_id, source.email AS candidate, source."time" AS by_time
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.email IS NOT NULL
),
emails_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY by_time DESC NULLS LAST, candidate
    ) AS place
  FROM emails_candidates
),
emails_distinct AS (
  SELECT group_id, candidate, min(place) AS first_place
  FROM emails_ranked
  GROUP BY group_id, candidate
),
emails_picks AS (
  SELECT group_id, min_by(candidate, first_place, 3) AS emails
  FROM emails_distinct
  GROUP BY group_id
),
-- consent: its candidates.
consent_candidates AS (
  SELECT source.person_id AS group_id, source.consent AS candidate, source."time" AS by_time
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.consent IS NOT NULL
),
consent_preferred AS (
  SELECT
    *,
    CASE candidate
      WHEN 'opted_out' THEN 1
      WHEN 'opted_in' THEN 2
      ELSE 3
    END AS preference
  FROM consent_candidates
),
consent_picks AS (
  SELECT
    group_id,
    min({'place': create_sort_key(
      preference, 'ASC NULLS LAST',
      by_time, 'DESC NULLS LAST'
    ), 'text': candidate}).text AS consent
  FROM consent_preferred
  GROUP BY group_id
)
SELECT
  ids.group_id AS person_id,
  coalesce(orders_picked.orders, 0) AS orders,
  spend_picked.spend,
  coalesce(emails_picked.emails, ARRAY[]) AS emails,
  consent_picked.consent,
  (SELECT clock FROM idunify_scratch.parameters) AS "time"
FROM idunify_scratch.person_id_groups AS ids
LEFT JOIN orders_picks AS orders_picked ON orders_picked.group_id = ids.group_id
LEFT JOIN spend_picks AS spend_picked ON spend_picked.group_id = ids.group_id
LEFT JOIN emails_picks AS emails_picked ON emails_picked.group_id = ids.group_id
LEFT JOIN consent_picks AS consent_picked ON consent_picked.group_id = ids.group_id;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.people AS
SELECT person_id, orders, spend, emails, consent, "time" AS changed_at, "time"
FROM idunify_scratch.people_profiles
WHERE false;

COMMENT ON TABLE cdp_unification_shop.people IS 'Built by idunify';

DROP TABLE IF EXISTS idunify_scratch.people_unchanged;

-- Those that are published already, each with its changed_at.
CREATE TABLE idunify_scratch.people_unchanged AS
SELECT fresh.person_id AS group_id, earlier.changed_at
FROM cdp_unification_shop.people AS earlier
JOIN idunify_scratch.people_profiles AS fresh ON fresh.person_id = earlier.person_id
WHERE (CAST(fresh.orders AS VARCHAR) = CAST(earlier.orders AS VARCHAR)
    OR CAST(fresh.orders AS VARCHAR) IS NULL AND CAST(earlier.orders AS VARCHAR) IS NULL)
  AND (CAST(fresh.spend AS VARCHAR) = CAST(earlier.spend AS VARCHAR)
    OR CAST(fresh.spend AS VARCHAR) IS NULL AND CAST(earlier.spend AS VARCHAR) IS NULL)
  AND (CAST(to_json(fresh.emails) AS VARCHAR) = CAST(to_json(list_transform(earlier.emails, lambda element: CAST(element AS VARCHAR))) AS VARCHAR)
    OR CAST(to_json(fresh.emails) AS VARCHAR) IS NULL AND CAST(to_json(list_transform(earlier.emails, lambda element: CAST(element AS VARCHAR))) AS VARCHAR) IS NULL)
  AND (fresh.consent = CAST(earlier.consent AS VARCHAR) OR fresh.consent IS NULL AND CAST(earlier.consent AS VARCHAR) IS NULL);

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_people;

-- One row for each person_id.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_people AS
SELECT
  fresh.person_id,
  fresh.orders,
  fresh.spend,
  fresh.emails,
  fresh.consent,
  coalesce(unchanged.changed_at, greatest((SELECT clock FROM idunify_scratch.parameters), (SELECT free_stamp FROM idunify_scratch.parameters))) AS changed_at,
  fresh."time"
FROM idunify_scratch.people_profiles AS fresh
LEFT JOIN idunify_scratch.people_unchanged AS unchanged ON unchanged.group_id = fresh.person_id;

COMMENT ON TABLE cdp_unification_shop.idunify_tmp_script_new_people IS 'Built by idunify';

CREATE TABLE IF NOT EXISTS cdp_unification_shop.people_removed AS
SELECT CAST(NULL AS VARCHAR) AS person_id, CAST(NULL AS BIGINT) AS removed_at, CAST(NULL AS BIGINT) AS "time" WHERE false;

COMMENT ON TABLE cdp_unification_shop.people_removed IS 'Built by idunify';

DROP TABLE IF EXISTS idunify_scratch.people_absent;

-- The ids that people had, or has lost before, and does not have now.
CREATE TABLE idunify_scratch.people_absent AS
WITH
earlier_ids AS (
  SELECT group_id, removed_at FROM cdp_unification_shop.people_removed AS listed (group_id, removed_at, written_at)
  UNION ALL
  SELECT source.person_id, greatest((SELECT clock FROM idunify_scratch.parameters), (SELECT free_stamp FROM idunify_scratch.parameters))
  FROM cdp_unification_shop.people AS source
)
SELECT group_id, max(removed_at) AS removed_at
FROM earlier_ids
WHERE group_id NOT IN (SELECT person_id FROM cdp_unification_shop.idunify_tmp_script_new_people)
GROUP BY group_id;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_people_removed;

-- Those that left in the last 30 days, for the systems that keep a copy.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_people_removed AS
SELECT group_id AS person_id, removed_at, (SELECT clock FROM idunify_scratch.parameters) AS "time"
FROM idunify_scratch.people_absent
WHERE (SELECT clock FROM idunify_scratch.parameters) - removed_at < 2592000;

COMMENT ON TABLE cdp_unification_shop.idunify_tmp_script_new_people_removed IS 'Built by idunify';

DROP TABLE IF EXISTS idunify_scratch.people_profiles;

DROP TABLE IF EXISTS idunify_scratch.people_unchanged;

DROP TABLE IF EXISTS idunify_scratch.people_absent;
