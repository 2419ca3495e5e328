-- ==== person_id.legends ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_keys;

-- What the key numbers stand for.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_keys
COMMENT 'Built by idunify' AS
WITH
legend (key_type, key_name) AS (
  VALUES
    (1, 'member_no'),
    (2, 'email'),
    (3, 'cookie')
)
SELECT key_type, CAST(key_name AS VARCHAR) AS key_name, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM legend;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_tables;

-- What the table ids stand for.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_tables
COMMENT 'Built by idunify' AS
WITH
legend (table_id, table_name) AS (
  VALUES
    (1, 'visits'),
    (2, 'logins'),
    (3, 'orders')
)
SELECT table_id, CAST(table_name AS VARCHAR) AS table_name, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM legend;
