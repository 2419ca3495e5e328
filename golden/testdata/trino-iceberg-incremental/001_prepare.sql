-- Compiled by idunify: the incremental run of unification web, for trino with iceberg.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It was compiled without the column types. It assumes, and checks, that:
--   - each table's time column exists and is an integer
--   - key columns and expressions are varchar or integers, and a column with a path is JSON text
--   - the source columns of an attribute share a type, as do the order_by columns of one priority
--   - an order_by column of text compares as text, which is not so where `idunify load` found only numbers or dates
-- Without the types, it also copies each source whole. Compile with --engine or --data to save that.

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
  UNION ALL
  SELECT 'there is no earlier run to build on: ' || table_name || ' is missing. Run the full script.' AS message
  FROM UNNEST(ARRAY['idunify_state', 'person_id_graph', 'person_id_lookup', 'person_id_keys',
    'person_id_tables', 'person_id_source_key_stats', 'person_id_result_key_stats',
    'person_id_changes', 'enriched_logins']) AS needed (table_name)
  WHERE table_name NOT IN (SELECT table_name FROM existing)
  UNION ALL
  SELECT table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.' AS message
  FROM system.metadata.table_comments
  WHERE catalog_name = current_catalog AND schema_name = 'cdp_unification_web' AND coalesce(comment, '') <> 'Built by idunify'
    AND lower(table_name) IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'enriched_logins')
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

-- A state that a newer idunify wrote is left alone.
WITH
problems AS (
  SELECT 'upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR) AS message
  FROM cdp_unification_web.idunify_state
  WHERE format_version > 3
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

-- The last run must have been a whole one, of this config and these source columns.
WITH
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
column_digests AS (
  SELECT table_id, lower(to_hex(sha256(to_utf8(array_join(array_agg(column_name || ' ' || data_type ORDER BY ordinal_position), ','))))) AS digest
  FROM source_columns
  GROUP BY table_id
),
problems AS (
  SELECT 'there is no whole earlier run of this config. Run the full script.' AS message
  FROM cdp_unification_web.idunify_state
  HAVING count(*) <> max(state_rows) OR count(*) FILTER (
    WHERE kind = 'baseline' AND name = 'a0aa7f9facca7f2ca8fa3ea6169ae997' AND format_version = 3
      AND detail IN ('exact')
  ) = 0
  UNION ALL
  SELECT 'the columns of table ' || CAST(found.table_id AS VARCHAR) || ' have changed. Run the full script.' AS message
  FROM column_digests AS found
  LEFT JOIN cdp_unification_web.idunify_state AS recorded ON recorded.kind = 'columns' AND recorded.table_id = found.table_id
  WHERE recorded.detail IS DISTINCT FROM found.digest
  UNION ALL
  SELECT 'idunify_forgotten has lost rows, so erased people could come back. Restore it.' AS message
  FROM cdp_unification_web.idunify_state
  WHERE kind = 'forgotten'
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_previous_marks;

-- The last run's marks.
CREATE TABLE cdp_unification_web.idunify_tmp_script_previous_marks AS
WITH
marks AS (
  SELECT table_id, detail AS mark FROM cdp_unification_web.idunify_state WHERE kind = 'mark'
)
SELECT
  coalesce(max(IF(table_id = 1, mark, NULL)), '-9223372036854775808') AS logins_mark
FROM marks;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_logins_copy;

-- logins is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE cdp_unification_web.idunify_tmp_script_logins_copy AS
SELECT source.*
FROM web.logins AS source;
