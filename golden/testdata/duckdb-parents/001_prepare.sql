-- Compiled by idunify: the full run of unification web, for duckdb.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It was compiled without the column types. It assumes, and checks, that:
--   - each table's time column exists and is an integer
--   - key columns are varchar or integers
--   - the source columns of an attribute share a type, as do the order_by columns of one priority

-- ==== prepare ====

CREATE SCHEMA IF NOT EXISTS "cdp_unification_web";

ATTACH IF NOT EXISTS ':memory:' AS "idunify_scratch" (READ_WRITE);

-- Only tables that idunify created may be replaced.
SELECT error(table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.')
FROM (SELECT database_name AS catalog_name, schema_name, table_name, comment FROM duckdb_tables() UNION ALL SELECT database_name, schema_name, view_name, NULL FROM duckdb_views())
WHERE catalog_name = current_database() AND lower(schema_name) = 'cdp_unification_web'
  AND coalesce(comment, '') <> 'Built by idunify'
  AND lower(table_name) IN (
    'device_id_graph',
    'device_id_lookup',
    'device_id_keys',
    'device_id_tables',
    'device_id_source_key_stats',
    'device_id_result_key_stats',
    'device_id_changes',
    'person_id_graph',
    'person_id_lookup',
    'person_id_keys',
    'person_id_tables',
    'person_id_source_key_stats',
    'person_id_result_key_stats',
    'person_id_changes',
    'enriched_logins'
  );

DROP TABLE IF EXISTS "idunify_scratch"."source_columns";

CREATE TABLE "idunify_scratch"."source_columns" AS
-- The columns of the sources in one schema.
SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position
FROM (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(column_comment, '') AS column_comment
  FROM information_schema.columns
  WHERE lower(table_catalog) = lower(current_database())
    AND lower(table_schema) = 'web' AND lower(table_name) IN ('logins')
) AS found
JOIN (VALUES (1, 'logins')) AS sources (table_id, table_name)
  ON sources.table_name = found.table_name;

-- The source columns must have the types that this script was compiled for.
SELECT error(label || ' is ' || coalesce(max(data_type), 'missing') || ', which this script was not compiled for. Compile it again with --engine.')
FROM (VALUES
  (1, 'time', 'logins.time', '^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (1, 'email', 'logins.email', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (1, 'device', 'logins.device', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$')
) AS expected (table_id, column_name, label, pattern)
LEFT JOIN "idunify_scratch"."source_columns" AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING NOT bool_and(coalesce(regexp_matches(data_type, pattern), false));
