-- ==== master_tables.people ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_people;

-- One row for each person_id.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_people
COMMENT 'Built by idunify' AS
WITH
-- name: its candidates.
name_candidates AS (
  SELECT source.person_id AS group_id, source.name AS candidate, source.ordered_at AS by_time
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.name IS NOT NULL
),
name_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY by_time DESC NULLS LAST, CAST(candidate AS VARCHAR)
    ) AS place
  FROM name_candidates
),
name_picks AS (
  SELECT group_id, candidate AS name FROM name_ranked WHERE place = 1
),
-- email: its candidates.
email_candidates AS (
  SELECT source.person_id AS group_id, source.email AS candidate, 1 AS priority,
    source."time" AS by_time
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_logins AS source
  WHERE source.person_id IS NOT NULL
    AND source.email IS NOT NULL
    AND CAST(source.email AS VARCHAR) NOT IN ('noreply@shop.example')
  UNION ALL
  SELECT source.person_id AS group_id, source.email AS candidate, 2 AS priority,
    source.ordered_at AS by_time
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.email IS NOT NULL
    AND CAST(source.email AS VARCHAR) NOT IN ('noreply@shop.example')
),
-- A key's cell is in many rows, so only its best row of each source is ranked.
email_once AS (
  SELECT group_id, candidate, priority, max(by_time) AS by_time
  FROM email_candidates
  GROUP BY group_id, candidate, priority
),
email_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY priority, by_time DESC NULLS LAST, CAST(candidate AS VARCHAR)
    ) AS place
  FROM email_once
),
email_picks AS (
  SELECT group_id, candidate AS email FROM email_ranked WHERE place = 1
),
-- first_page: its candidates.
first_page_candidates AS (
  SELECT source.person_id AS group_id, source.page AS candidate, source."time" AS by_time
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_visits AS source
  WHERE source.person_id IS NOT NULL
    AND source.page IS NOT NULL
),
first_page_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY by_time, CAST(candidate AS VARCHAR)
    ) AS place
  FROM first_page_candidates
),
first_page_picks AS (
  SELECT group_id, candidate AS first_page FROM first_page_ranked WHERE place = 1
),
-- largest_orders: its candidates.
largest_orders_candidates AS (
  SELECT source.person_id AS group_id, source.total AS candidate, source.total AS by_total
  FROM cdp_unification_shop.idunify_tmp_script_new_enriched_orders AS source
  WHERE source.person_id IS NOT NULL
    AND source.total IS NOT NULL
),
largest_orders_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY by_total DESC NULLS LAST, CAST(candidate AS VARCHAR)
    ) AS place
  FROM largest_orders_candidates
),
largest_orders_picks AS (
  SELECT group_id, min_by(candidate, place, 3) AS largest_orders
  FROM largest_orders_ranked
  WHERE place <= 3
  GROUP BY group_id
)
SELECT
  ids.group_id AS person_id,
  name_picked.name,
  email_picked.email,
  first_page_picked.first_page,
  coalesce(largest_orders_picked.largest_orders, ARRAY[]) AS largest_orders,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM cdp_unification_shop.idunify_tmp_script_person_id_stable_groups AS ids
LEFT JOIN name_picks AS name_picked ON name_picked.group_id = ids.group_id
LEFT JOIN email_picks AS email_picked ON email_picked.group_id = ids.group_id
LEFT JOIN first_page_picks AS first_page_picked ON first_page_picked.group_id = ids.group_id
LEFT JOIN largest_orders_picks AS largest_orders_picked ON largest_orders_picked.group_id = ids.group_id;
