-- ==== person_id.ties ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_ties;

-- The groups that depend on each other, or on a pin.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_ties AS
WITH
tied_values AS (
  SELECT follower AS key_value FROM cdp_unification_shop.idunify_tmp_script_person_id_moves
)
SELECT DISTINCT canonical_id AS group_id
FROM cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
WHERE CASE id_key_type WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || id
  IN (SELECT key_value FROM tied_values);

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_moves;
