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
),
-- A stable id is removed just when it stands for nobody. If only its values are gone, it is merged into the id that it stands for.
followed AS (
  SELECT DISTINCT
    previous_id,
    IF(issued.id IS NOT NULL AND current_id IS NULL, NULL, coalesce(new_id, current_id)) AS new_id,
    CASE
      WHEN issued.id IS NULL THEN kind
      WHEN current_id IS NULL THEN 'removed'
      WHEN new_id IS NULL THEN 'merge'
      ELSE kind
    END AS kind
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_ids AS issued
  RIGHT JOIN changed ON changed.previous_id = issued.id
)
SELECT previous_id, new_id, CAST(kind AS VARCHAR) AS kind, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM followed
WHERE new_id IS NULL OR new_id <> previous_id;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_earlier_values;
