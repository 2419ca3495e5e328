-- ==== person_id.ties ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_ties;

-- The groups that depend on each other, or on a pin.
CREATE TABLE cdp_unification_web.idunify_tmp_script_person_id_ties AS
WITH
ids_of_values AS (
  SELECT CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id AS key_value, min(canonical_id) AS group_id, count(*) AS ids
  FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup
  GROUP BY id_key_type, id
),
tied_values AS (
  -- Both ends of a link between two groups. A value that is in several groups has such a link to itself.
  SELECT IF(side = 1, links.follower, links.leader) AS key_value
  FROM cdp_unification_web.idunify_tmp_script_person_id_links AS links
  JOIN ids_of_values AS followers ON followers.key_value = links.follower
  JOIN ids_of_values AS leaders ON leaders.key_value = links.leader
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE followers.group_id <> leaders.group_id OR followers.ids > 1 OR leaders.ids > 1
)
SELECT DISTINCT canonical_id AS group_id
FROM cdp_unification_web.idunify_tmp_script_new_person_id_lookup
WHERE CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' END || id
  IN (SELECT key_value FROM tied_values);

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_links;
