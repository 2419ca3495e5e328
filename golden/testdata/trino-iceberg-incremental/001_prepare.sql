-- Compiled by idunify: the incremental run of unification web, for trino with iceberg.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It was compiled without the column types. It assumes, and checks, that:
--   - each table's time column exists and is an integer
--   - key columns are varchar or integers
--   - the source columns of an attribute share a type, as do the order_by columns of one priority

-- ==== prepare ====

CREATE SCHEMA IF NOT EXISTS "cdp_unification_web";

-- An interrupted run must be finished before another starts.
SELECT CAST(fail(table_name || ' exists: a run was interrupted while it published. Run `idunify run` to finish it.') AS VARCHAR)
FROM information_schema.tables
WHERE table_schema = 'cdp_unification_web' AND table_name = 'idunify_tmp_commit';

-- This script builds on the tables of an earlier run.
SELECT CAST(fail('there is no earlier run to build on: ' || wanted || ' is missing. Run the full script.') AS VARCHAR)
FROM (VALUES ('idunify_state'), ('person_id_graph'), ('person_id_lookup'), ('person_id_keys'), ('person_id_tables'), ('person_id_source_key_stats'), ('person_id_result_key_stats'), ('person_id_changes'), ('enriched_logins')) AS outputs (wanted)
WHERE wanted NOT IN (SELECT table_name FROM information_schema.tables WHERE table_schema = 'cdp_unification_web');

-- A state that a newer idunify wrote is left alone.
SELECT CAST(fail('upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR)) AS VARCHAR)
FROM "cdp_unification_web"."idunify_state"
WHERE format_version > 1;

-- Only tables that idunify created may be replaced.
SELECT CAST(fail(table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.') AS VARCHAR)
FROM system.metadata.table_comments
WHERE catalog_name = current_catalog AND schema_name = 'cdp_unification_web'
  AND coalesce(comment, '') <> 'Built by idunify'
  AND lower(table_name) IN (
    'person_id_graph',
    'person_id_lookup',
    'person_id_keys',
    'person_id_tables',
    'person_id_source_key_stats',
    'person_id_result_key_stats',
    'person_id_changes',
    'enriched_logins'
  );

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_source_columns";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_source_columns" AS
-- The columns of the sources in one schema.
SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position
FROM (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(comment, '') AS column_comment
  FROM information_schema.columns
  WHERE table_schema = 'web' AND table_name IN ('logins')
) AS found
JOIN (VALUES (1, 'logins')) AS sources (table_id, table_name)
  ON sources.table_name = found.table_name;

-- The source columns must have the types that this script was compiled for.
SELECT CAST(fail(label || ' is ' || coalesce(max(data_type), 'missing') || ', which this script was not compiled for. Compile it again with --engine.') AS VARCHAR)
FROM (VALUES
  (1, 'time', 'logins.time', '^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (1, 'email', 'logins.email', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (1, 'device', 'logins.device', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$')
) AS expected (table_id, column_name, label, pattern)
LEFT JOIN "cdp_unification_web"."idunify_tmp_script_source_columns" AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING NOT bool_and(coalesce(regexp_like(data_type, pattern), false));

-- The last run must have been a whole one, of this config and these source columns.
SELECT CAST(fail(reason || '. Run the full script.') AS VARCHAR)
FROM (
  SELECT 'there is no whole earlier run of this config' AS reason
  FROM "cdp_unification_web"."idunify_state"
  HAVING count(CASE WHEN kind = 'baseline' AND name = 'a0aa7f9facca7f2ca8fa3ea6169ae997' AND detail IN ('exact') THEN 1 END) = 0
    OR count(*) <> max(state_rows)
  UNION ALL
  SELECT 'the columns of table ' || CAST(table_id AS VARCHAR) || ' have changed'
  FROM (
    SELECT table_id, lower(to_hex(sha256(to_utf8(array_join(array_agg(column_name || ' ' || data_type ORDER BY ordinal_position), ','))))) AS digest
    FROM "cdp_unification_web"."idunify_tmp_script_source_columns"
    GROUP BY table_id
    EXCEPT
    SELECT table_id, detail FROM "cdp_unification_web"."idunify_state" WHERE kind = 'columns'
  )
);
