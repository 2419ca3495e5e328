-- ==== person_id.changes ====

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_graph
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_graph WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_lookup
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_keys
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_shop.idunify_tmp_script_new_person_id_keys WHERE false;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_changes;

-- How the last run's ids relate to this run's.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_changes
COMMENT 'Built by idunify' AS
WITH
person_id_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id AS key_value, canonical_id AS group_id
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
),
pairs AS (
  SELECT DISTINCT earlier.group_id AS previous_id, later.group_id AS new_id
  FROM cdp_unification_shop.idunify_tmp_script_person_id_earlier_values AS earlier
  LEFT JOIN person_id_of_values AS later ON later.key_value = earlier.key_value
),
counted AS (
  SELECT
    previous_id,
    new_id,
    count(new_id) OVER (PARTITION BY previous_id) AS successors,
    count(*) OVER (PARTITION BY new_id) AS predecessors
  FROM pairs
)
SELECT
  previous_id,
  new_id,
  CAST(CASE
    WHEN new_id IS NULL THEN 'removed'
    WHEN successors > 1 THEN 'split'
    WHEN predecessors > 1 THEN 'merge'
    ELSE 'rename'
  END AS VARCHAR) AS kind,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM counted
WHERE new_id <> previous_id OR successors = 0;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_earlier_values;
