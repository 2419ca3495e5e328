-- ==== person_id.changes ====

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_graph
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_graph WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_lookup
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_keys
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_keys WHERE false;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_changes;

-- How the last run's ids relate to this run's.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_changes
COMMENT 'Built by idunify' AS
WITH
earlier_lookup_rows AS (
  SELECT group_id, id, id_key_type
  FROM cdp_unification_web.person_id_lookup AS lookup (
    group_id, id, id_key_type, group_first_seen_at, group_last_seen_at,
    id_first_seen_at, id_last_seen_at, id_source_table_ids, id_last_processed_at, written_at
  )
),
-- Under a do_not_merge_key a value may be in several groups. Only its owner's counts.
earlier_shared AS (
  SELECT follower_id, follower_ns, min(leader_id) AS owner
  FROM cdp_unification_web.person_id_graph
  WHERE leader_ns = 1 AND follower_ns > 1
  GROUP BY follower_id, follower_ns
  HAVING count(*) > 1
),
earlier_shared_ids AS (
  SELECT follower_id, follower_ns, group_id
  FROM earlier_lookup_rows AS leaders
  JOIN earlier_shared AS shared ON shared.owner = leaders.id AND leaders.id_key_type = 1
),
earlier_owned AS (
  SELECT lookup.*
  FROM earlier_lookup_rows AS lookup
  LEFT JOIN earlier_shared_ids AS owned ON owned.follower_id = lookup.id AND owned.follower_ns = lookup.id_key_type
  WHERE owned.group_id IS NULL OR owned.group_id = lookup.group_id
),
earlier_of_values AS (
  SELECT
    CASE lower(key_name) WHEN 'email' THEN '01' WHEN 'device' THEN '02' END || id AS key_value,
    group_id
  FROM earlier_owned AS lookup
  JOIN cdp_unification_web.person_id_keys AS key_names ON key_names.key_type = lookup.id_key_type
),
-- A claimed value is in several groups, and the one with the smallest leader owns it.
person_id_owned AS (
  SELECT follower_id AS id, follower_ns AS id_key_type, min_by(leaders.canonical_id, leader_id) AS canonical_id
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_graph AS graph
  JOIN cdp_unification_web.idunify_tmp_script_new_person_id_lookup AS leaders ON leaders.id = graph.leader_id AND leaders.id_key_type = graph.leader_ns
  GROUP BY follower_id, follower_ns
),
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, canonical_id AS group_id
  FROM person_id_owned
),
pairs AS (
  SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
  FROM earlier_of_values AS earlier
  LEFT JOIN person_id_of_values AS later ON later.key_value = earlier.key_value
),
counted AS (
  SELECT
    previous_id,
    new_id,
    count(new_id) OVER (PARTITION BY previous_id) AS successors,
    count(*) OVER (PARTITION BY new_id) AS predecessors
  FROM pairs
),
changed AS (
  SELECT
    previous_id,
    new_id,
    CASE
      WHEN new_id IS NULL THEN 'removed'
      WHEN successors > 1 THEN 'split'
      WHEN predecessors > 1 THEN 'merge'
      ELSE 'rename'
    END AS kind
  FROM counted
  WHERE new_id <> previous_id OR successors = 0
)
SELECT previous_id, new_id, CAST(kind AS VARCHAR) AS kind, (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters) AS "time"
FROM changed;
