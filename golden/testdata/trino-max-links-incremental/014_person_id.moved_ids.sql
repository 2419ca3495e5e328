-- ==== person_id.moved_ids ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_moved_ids;

-- The ids of the earlier rows that may get another.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_moved_ids AS
WITH
reassigned AS (
  SELECT group_id FROM cdp_unification_web.idunify_tmp_script_person_id_freed_rows
  UNION ALL
  SELECT lookup.canonical_id
  FROM cdp_unification_web.idunify_tmp_script_person_id_previous_lookup AS lookup
  JOIN cdp_unification_web.idunify_tmp_script_person_id_newly_blocked AS blocked ON blocked.id = lookup.id AND blocked.id_key_type = lookup.id_key_type
),
moved AS (
  SELECT previous_id AS group_id FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
  UNION ALL
  SELECT * FROM reassigned
)
SELECT DISTINCT group_id FROM moved;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_freed_rows;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_newly_blocked;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_moved_ids;
