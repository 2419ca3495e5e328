-- ==== person_id.freed_rows ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_freed_rows;

-- The ids of the rows that hold such a value.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_freed_rows AS
WITH
freed AS (
  SELECT blocked.id, blocked.id_key_type, blocked.links, blocked."time"
  FROM cdp_unification_web.idunify_tmp_script_person_id_reached_blocked AS blocked
  LEFT JOIN cdp_unification_web.idunify_tmp_script_person_id_still_blocked AS excepted
    ON excepted.id = blocked.id AND excepted.id_key_type = blocked.id_key_type
  WHERE excepted.id IS NULL
),
logins_with_blocked AS (
  SELECT source.*
  FROM cdp_unification_web.enriched_logins AS source
  LEFT JOIN freed AS device_if_blocked_blocked
    ON device_if_blocked_blocked.id_key_type = 2 AND device_if_blocked_blocked.id = CAST(source.device AS VARCHAR)
  WHERE CASE
    WHEN CAST(source.device AS VARCHAR) <> ''
      AND device_if_blocked_blocked.id IS NOT NULL
    THEN '02' || CAST(source.device AS VARCHAR)
  END IS NOT NULL
),
ids_of_rows AS (
  SELECT coalesce(source.person_id, '') AS group_id FROM logins_with_blocked AS source
)
SELECT DISTINCT group_id FROM ids_of_rows;
