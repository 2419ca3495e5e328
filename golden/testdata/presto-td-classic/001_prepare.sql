-- Compiled by idunify: the full run of unification web, for presto with td.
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
      'enriched_logins')
  UNION ALL
  SELECT 'people are forgotten here, which this script does not know. Compile it with --engine, or use `idunify run`.' AS message
  FROM existing
  WHERE table_name = 'idunify_forgotten'
  UNION ALL
  SELECT table_name || ' exists: a run was interrupted while it published. Run `idunify run` to finish it.' AS message
  FROM existing
  WHERE table_name = 'idunify_tmp_commit'
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

-- The source columns must be what this script was compiled for.
WITH
expected_types (table_id, column_name, label, wanted) AS (
  VALUES
    (1, 'time', 'logins.time', 'an integer'),
    (1, 'email', 'logins.email', 'varchar or an integer'),
    (1, 'device', 'logins.device', 'varchar or an integer')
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
  WHERE table_schema = 'web' AND table_name IN ('logins')
),
tables_in_web (table_id, table_name) AS (
  VALUES
    (1, 'logins')
),
source_columns AS (
  SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position, column_comment
  FROM columns_in_web AS listed
  JOIN tables_in_web AS sources ON sources.table_name = listed.table_name
),
problems AS (
  SELECT label || ' is ' || coalesce(data_type, 'missing') || ', which this script was not compiled for. Compile it again with --engine.' AS message
  FROM expected_types AS expected
  JOIN patterns AS patterns ON patterns.wanted = expected.wanted
  LEFT JOIN source_columns AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
  WHERE NOT coalesce(regexp_like(data_type, pattern), false)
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
existing AS (
  SELECT lower(table_name) AS table_name, table_type FROM information_schema.tables
  WHERE table_schema = 'cdp_unification_web'
),
problems AS (
  SELECT table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.' AS message
  FROM existing
  WHERE table_name NOT IN (SELECT name FROM cdp_unification_web.idunify_state WHERE kind = 'output')
    AND lower(table_name) IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'enriched_logins')
  UNION ALL
  SELECT 'upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR) AS message
  FROM cdp_unification_web.idunify_state
  WHERE format_version > 3
  UNION ALL
  SELECT 'idunify_forgotten has lost rows, so erased people could come back. Restore it.' AS message
  FROM cdp_unification_web.idunify_state
  WHERE kind = 'forgotten'
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;
