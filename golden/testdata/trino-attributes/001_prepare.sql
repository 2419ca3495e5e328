-- Compiled by idunify: the full run of unification web, for trino with hive.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It was compiled without the column types. It assumes, and checks, that:
--   - each table's time column exists and is an integer
--   - key columns and expressions are varchar or integers, and a column with a path is JSON text
--   - the source columns of an attribute share a type, as do the order_by columns of one priority
--   - an order_by column of text compares as text, which is not so where `idunify load` found only numbers or dates

-- ==== prepare ====

CREATE SCHEMA IF NOT EXISTS cdp_unification_web;

-- The output schema must be fit to be written.
WITH
existing AS (
  SELECT lower(table_name) AS table_name, table_type FROM information_schema.tables
  WHERE table_schema = 'cdp_unification_web'
),
problems AS (
  SELECT table_name || ' is a view. Compile with another --publish, or have `idunify run --publish` change it.' AS message
  FROM existing
  WHERE table_type = 'VIEW' AND table_name IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'device_id_graph', 'device_id_lookup', 'device_id_keys', 'device_id_tables',
      'device_id_source_key_stats', 'device_id_result_key_stats', 'device_id_changes',
      'enriched_calls', 'enriched_contacts', 'people')
  UNION ALL
  SELECT 'people are forgotten here, which this script does not know. Compile it with --engine, or use `idunify run`.' AS message
  FROM existing
  WHERE table_name = 'idunify_forgotten'
  UNION ALL
  SELECT table_name || ' exists: a run was interrupted while it published. Run `idunify run` to finish it.' AS message
  FROM existing
  WHERE table_name = 'idunify_tmp_commit'
  UNION ALL
  SELECT table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.' AS message
  FROM system.metadata.table_comments
  WHERE catalog_name = current_catalog AND schema_name = 'cdp_unification_web' AND coalesce(comment, '') <> 'Built by idunify'
    AND lower(table_name) IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'device_id_graph', 'device_id_lookup', 'device_id_keys', 'device_id_tables',
      'device_id_source_key_stats', 'device_id_result_key_stats', 'device_id_changes',
      'enriched_calls', 'enriched_contacts', 'people')
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

-- The source columns must be what this script was compiled for.
WITH
expected_types (table_id, column_name, label, wanted) AS (
  VALUES
    (1, 'at_ms', 'calls.at_ms', 'an integer'),
    (1, 'phone', 'calls.phone', 'varchar or an integer'),
    (1, 'device', 'calls.device', 'varchar or an integer'),
    (2, 'time', 'contacts.time', 'an integer'),
    (2, 'phone', 'contacts.phone', 'varchar or an integer'),
    (2, 'city', 'contacts.city', 'a plain value'),
    (2, 'rank', 'contacts.rank', 'a plain value'),
    (1, 'city', 'calls.city', 'a plain value')
),
patterns (wanted, pattern) AS (
  VALUES
    ('an integer', '^u?(tinyint|smallint|integer|bigint|hugeint)$'),
    ('varchar or an integer', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
    ('a plain value', '^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$'),
    ('JSON as varchar', '^varchar(\([0-9]+\))?$')
),
columns_in_web AS (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(comment, '') AS column_comment
  FROM information_schema.columns
  WHERE table_schema = 'web' AND table_name IN ('calls')
),
tables_in_web (table_id, table_name) AS (
  VALUES
    (1, 'calls')
),
columns_in_sales AS (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(comment, '') AS column_comment
  FROM crm.information_schema.columns
  WHERE table_schema = 'sales' AND table_name IN ('contacts')
),
tables_in_sales (table_id, table_name) AS (
  VALUES
    (2, 'contacts')
),
source_columns AS (
  SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position, column_comment
  FROM columns_in_web AS listed
  JOIN tables_in_web AS sources ON sources.table_name = listed.table_name
  UNION ALL
  SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position, column_comment
  FROM columns_in_sales AS listed
  JOIN tables_in_sales AS sources ON sources.table_name = listed.table_name
),
expected_orders (table_id, column_name, label, wanted) AS (
  VALUES
    (2, 'rank', 'contacts.rank', '')
),
expected_alike (table_id, column_name, label, wanted) AS (
  VALUES
    (2, 'city', 'the sources of people.city', 'alike'),
    (1, 'city', 'the sources of people.city', 'alike')
),
problems AS (
  SELECT label || ' is ' || coalesce(data_type, 'missing') || ', which this script was not compiled for. Compile it again with --engine.' AS message
  FROM expected_types AS expected
  JOIN patterns AS patterns ON patterns.wanted = expected.wanted
  LEFT JOIN source_columns AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
  WHERE NOT coalesce(regexp_like(data_type, pattern), false)
  UNION ALL
  SELECT label || ' compares in another way than this script was compiled for. Compile it again with --engine.' AS message
  FROM expected_orders AS expected
  JOIN source_columns AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
  WHERE IF(column_comment LIKE 'idunify: compares as %', column_comment, '') <> wanted AND column_comment <> 'idunify: compares as empty'
  UNION ALL
  SELECT label || ' differ in type. Compile the script again with --engine.' AS message
  FROM expected_alike AS expected
  JOIN source_columns AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
  GROUP BY label
  HAVING count(DISTINCT IF(data_type LIKE 'varchar%', 'varchar', data_type)) > 1
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

CREATE TABLE IF NOT EXISTS cdp_unification_web.idunify_state
COMMENT 'Built by idunify' AS
WITH
facts (kind, name, table_id, amount, detail) AS (VALUES (NULL, NULL, NULL, NULL, NULL))
SELECT
  0 AS format_version,
  CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
  CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
  CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time",
  CAST(0 AS BIGINT) AS state_rows
FROM facts
WHERE false;

-- What a newer idunify or someone else wrote is left alone.
WITH
problems AS (
  SELECT 'upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR) AS message
  FROM cdp_unification_web.idunify_state
  WHERE format_version > 3
  UNION ALL
  SELECT 'idunify_forgotten has lost rows, so erased people could come back. Restore it.' AS message
  FROM cdp_unification_web.idunify_state
  WHERE kind = 'forgotten'
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_parameters;

-- The run's parameters, which are read once.
CREATE TABLE cdp_unification_web.idunify_tmp_script_parameters AS
SELECT
  CAST(1735689600 AS BIGINT) AS clock;
