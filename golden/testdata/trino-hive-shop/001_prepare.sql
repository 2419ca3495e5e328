-- Compiled by idunify: the full run of unification shop, for trino with hive.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It was compiled without the column types. It assumes, and checks, that:
--   - each table's time column exists and is an integer
--   - key columns are varchar or integers
--   - the source columns of an attribute share a type, as do the order_by columns of one priority

-- ==== prepare ====

CREATE SCHEMA IF NOT EXISTS "cdp_unification_shop";

-- An interrupted run must be finished before another starts.
SELECT CAST(fail(table_name || ' exists: a run was interrupted while it published. Run `idunify run` to finish it.') AS VARCHAR)
FROM information_schema.tables
WHERE table_schema = 'cdp_unification_shop' AND table_name = 'idunify_tmp_commit';

-- Only tables that idunify created may be replaced.
SELECT CAST(fail(table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.') AS VARCHAR)
FROM system.metadata.table_comments
WHERE catalog_name = current_catalog AND schema_name = 'cdp_unification_shop'
  AND coalesce(comment, '') <> 'Built by idunify'
  AND lower(table_name) IN (
    'person_id_graph',
    'person_id_lookup',
    'person_id_keys',
    'person_id_tables',
    'person_id_source_key_stats',
    'person_id_result_key_stats',
    'person_id_blocked_keys',
    'person_id_changes',
    'enriched_visits',
    'enriched_logins',
    'enriched_orders',
    'people'
  );

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_source_columns";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_source_columns" AS
-- The columns of the sources in one schema.
SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position
FROM (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(comment, '') AS column_comment
  FROM information_schema.columns
  WHERE table_schema = 'shop' AND table_name IN ('visits', 'logins', 'orders')
) AS found
JOIN (VALUES (1, 'visits'), (2, 'logins'), (3, 'orders')) AS sources (table_id, table_name)
  ON sources.table_name = found.table_name;

-- The source columns must have the types that this script was compiled for.
SELECT CAST(fail(label || ' is ' || coalesce(max(data_type), 'missing') || ', which this script was not compiled for. Compile it again with --engine.') AS VARCHAR)
FROM (VALUES
  (1, 'time', 'visits.time', '^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (1, 'cookie', 'visits.cookie', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (2, 'time', 'logins.time', '^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (2, 'email', 'logins.email', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (2, 'cookie', 'logins.cookie', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (3, 'ordered_at', 'orders.ordered_at', '^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (3, 'member_no', 'orders.member_no', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (3, 'email', 'orders.email', '^varchar(\([0-9]+\))?$|^u?(tinyint|smallint|integer|bigint|hugeint)$'),
  (3, 'name', 'orders.name', '^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$'),
  (2, 'email', 'logins.email', '^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$'),
  (3, 'email', 'orders.email', '^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$'),
  (1, 'page', 'visits.page', '^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$'),
  (3, 'total', 'orders.total', '^(varchar|u?[a-z]*int(eger)?|real|float|double|decimal|boolean|date|timestamp|uuid)[^\]]*$')
) AS expected (table_id, column_name, label, pattern)
LEFT JOIN "cdp_unification_shop"."idunify_tmp_script_source_columns" AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING NOT bool_and(coalesce(regexp_like(data_type, pattern), false));

-- Columns that are compared or merged must be alike.
SELECT CAST(fail(label || ' differ in type. Compile the script again with --engine.') AS VARCHAR)
FROM (VALUES
  (2, 'email', 'the sources of people.email'),
  (3, 'email', 'the sources of people.email')
) AS expected (table_id, column_name, label)
JOIN "cdp_unification_shop"."idunify_tmp_script_source_columns" AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING count(DISTINCT IF(data_type LIKE 'varchar%', 'varchar', data_type)) > 1;

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_clock";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_clock" AS
-- The run's clock, read once.
SELECT CAST(floor(to_unixtime(now())) AS BIGINT) AS now;
