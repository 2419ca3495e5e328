-- ==== get_next_high_water_mark ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_days;

-- Each table's newest mark, if it has new rows.
CREATE TABLE cdp_unification_web.idunify_tmp_script_days AS
-- logins
SELECT 1 AS table_id, CAST(max(source."time") AS VARCHAR) AS newest
FROM web.logins AS source
WHERE source."time" > CAST((SELECT logins_mark FROM cdp_unification_web.idunify_tmp_script_previous_marks) AS BIGINT);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

-- The run's parameters, which are read once.
CREATE TABLE cdp_unification_web.idunify_tmp_script_parameters AS
WITH
marks AS (
  WITH
  previous_marks AS (
    SELECT table_id, detail AS mark FROM cdp_unification_web.idunify_state WHERE kind = 'mark'
  )
  SELECT days.table_id, coalesce(newest, previous.mark) AS mark, NULL AS oldest_mark, newest IS NOT NULL AS has_new_rows,
    false AS rereads_days, NULL AS reread_from, NULL AS reread_to
  FROM cdp_unification_web.idunify_tmp_script_days AS days
  LEFT JOIN previous_marks AS previous ON previous.table_id = days.table_id
)
SELECT
  CAST(1735689600 AS BIGINT) AS clock,
  -- A script can't tell whether a master table's columns have changed, so it builds all of its rows.
  true AS rebuild,
  max(IF(table_id = 1, mark, NULL)) AS logins_mark
FROM marks;
