-- ==== device_id.legends ====

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_keys;

-- What the key numbers stand for.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_device_id_keys AS
WITH
legend (key_type, key_name) AS (
  VALUES
    (1, 'device')
)
SELECT key_type, CAST(key_name AS VARCHAR) AS key_name, (SELECT clock FROM idunify_scratch.parameters) AS "time"
FROM legend;

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_new_device_id_keys IS 'Built by idunify';

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_new_device_id_tables;

-- What the table ids stand for.
CREATE TABLE cdp_unification_web.idunify_tmp_script_new_device_id_tables AS
WITH
legend (table_id, table_name) AS (
  VALUES
    (1, 'logins')
)
SELECT table_id, CAST(table_name AS VARCHAR) AS table_name, (SELECT clock FROM idunify_scratch.parameters) AS "time"
FROM legend;

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_new_device_id_tables IS 'Built by idunify';
