-- ==== master_tables.people ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_people;

-- One row for each person_id.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_people
COMMENT 'Built by idunify' AS
WITH
-- city: its candidates.
city_candidates AS (
  SELECT source.person_id AS group_id, source.city AS candidate, 1 AS priority,
    source.rank AS by_rank, CAST(NULL AS BIGINT) AS by_time
  FROM cdp_unification_web.idunify_tmp_script_new_enriched_contacts AS source
  WHERE source.person_id IS NOT NULL
    AND source.city IS NOT NULL
    AND CAST(source.city AS VARCHAR) NOT IN ('unknown')
    AND regexp_like(CAST(source.city AS VARCHAR), '^[0-9A-Z_a-z]')
  UNION ALL
  SELECT source.person_id AS group_id, source.city AS candidate, 2 AS priority, NULL AS by_rank,
    source.at_ms AS by_time
  FROM cdp_unification_web.idunify_tmp_script_new_enriched_calls AS source
  WHERE source.person_id IS NOT NULL
    AND source.city IS NOT NULL
    AND CAST(source.city AS VARCHAR) NOT IN ('unknown')
    AND regexp_like(CAST(source.city AS VARCHAR), '^[0-9A-Z_a-z]')
),
city_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY priority, by_rank, by_time DESC NULLS LAST, CAST(candidate AS VARCHAR)
    ) AS place
  FROM city_candidates
),
city_picks AS (
  SELECT group_id, candidate AS city FROM city_ranked WHERE place = 1
),
devices_own_ids AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup
),
devices_other_ids AS (
  SELECT CASE id_key_type WHEN 1 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_new_device_id_lookup
),
devices_pairs AS (
  SELECT DISTINCT own.group_id, other.group_id AS other_id
  FROM devices_own_ids AS own
  JOIN devices_other_ids AS other ON other.key_value = own.key_value
),
-- devices: the values of device_id whose groups share a key value with the group.
devices_candidates AS (
  SELECT group_id, source.other_id AS candidate
  FROM devices_pairs AS source
  WHERE source.other_id IS NOT NULL
),
devices_ranked AS (
  SELECT
    group_id,
    candidate,
    row_number() OVER (
      PARTITION BY group_id
      ORDER BY candidate
    ) AS place
  FROM devices_candidates
),
devices_picks AS (
  SELECT group_id, min_by(candidate, place, 5) AS devices
  FROM devices_ranked
  WHERE place <= 5
  GROUP BY group_id
)
SELECT
  ids.group_id AS person_id,
  city_picked.city,
  coalesce(devices_picked.devices, ARRAY[]) AS devices,
  (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM cdp_unification_web.idunify_tmp_script_person_id_groups AS ids
LEFT JOIN city_picks AS city_picked ON city_picked.group_id = ids.group_id
LEFT JOIN devices_picks AS devices_picked ON devices_picked.group_id = ids.group_id;
