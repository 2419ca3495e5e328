-- ==== person_id.changes ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_person_id_changes;

-- How the last run's ids relate to this run's.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_person_id_changes
COMMENT 'Built by idunify' AS
WITH
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, persistent_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_person_id_previous_lookup
),
person_id_of_values_ AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, persistent_id AS group_id
  FROM cdp_unification_web.idunify_tmp_script_person_id_lookup
),
pairs AS (
  SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
  FROM person_id_of_values AS earlier
  LEFT JOIN person_id_of_values_ AS later ON later.key_value = earlier.key_value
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
