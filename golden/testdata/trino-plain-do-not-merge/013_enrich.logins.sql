-- ==== enrich.logins ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_enriched_logins;

-- logins: every row, with the id of the row's leader.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_enriched_logins
COMMENT 'Built by idunify' AS
WITH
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
)
SELECT
  source.*,
  person_id_found.group_id AS person_id
FROM cdp_unification_web.idunify_tmp_script_logins_copy AS source
LEFT JOIN person_id_of_values AS person_id_found ON person_id_found.key_value = coalesce(
  '01' || nullif(CAST(source.email AS VARCHAR), ''),
  '02' || nullif(CAST(source.device AS VARCHAR), '')
);
