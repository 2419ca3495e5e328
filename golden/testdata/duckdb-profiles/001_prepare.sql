-- Compiled by idunify: the full run of unification shop, for duckdb.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It assumes, and checks, that the source columns have the types that they had when it was compiled.

-- ==== prepare ====

CREATE SCHEMA IF NOT EXISTS cdp_unification_shop;

ATTACH IF NOT EXISTS ':memory:' AS idunify_scratch (READ_WRITE);

SET TimeZone = 'UTC';

CREATE OR REPLACE VIEW idunify_scratch.main."stamps of orders" AS
SELECT CAST(list((filename, size, last_modified) ORDER BY filename) AS VARCHAR) AS stamps FROM read_blob(['testdata/duckdb-profiles/data/orders.csv']);

SET VARIABLE "stamps of orders" = (SELECT stamps FROM idunify_scratch.main."stamps of orders");

-- Each file of the source must have the columns that are read.
SELECT error(file || ' is not laid out like the files that this script was compiled for. Compile it again, or use `idunify run`.')
FROM (
  -- From here on, it depends on the files.
  SELECT filename AS file FROM read_blob(['testdata/duckdb-profiles/data/orders.csv'])
  WHERE size > 0 AND filename NOT IN (
    SELECT file
    FROM (
      SELECT "idunify: file" AS file, concat("time", '|', email, '|', status, '|', total, '|', consent) AS cells
      FROM read_csv(
        ['testdata/duckdb-profiles/data/orders.csv'],
        auto_detect = false, header = false, skip = 0, filename = 'idunify: file', hive_partitioning = false,
        delim = ',', quote = '"', escape = '"', comment = '', compression = 'uncompressed',
        parallel = false, new_line = '\n', columns = {'time': 'VARCHAR', 'email': 'VARCHAR', 'status': 'VARCHAR', 'total': 'VARCHAR', 'consent': 'VARCHAR'}
      )
      LIMIT 1
    )
    GROUP BY file
    HAVING lower(regexp_replace(first(cells), '[\x{FEFF}"\s]', '', 'g')) IN (lower(regexp_replace('time|email|status|total|consent', '[\x{FEFF}"\s]', '', 'g')))
  )
  -- Up to here.
);

-- A source, read from files.
CREATE OR REPLACE VIEW idunify_scratch.main."source of orders" AS
SELECT * EXCLUDE ("idunify: file") REPLACE (
  CASE
    WHEN regexp_full_match("time", ' *[-+]?([0-9]{1,18}|[1-8][0-9]{18}) *') THEN CAST("time" AS BIGINT)
    WHEN regexp_full_match("time", ' *[-+]?[0-9]{1,18}\.[0-9]+ *') THEN CAST(floor(CAST("time" AS DECIMAL(28, 9))) AS BIGINT)
    ELSE CAST(floor(epoch(CAST(regexp_replace(regexp_replace(replace(nullif(trim("time"), ''), '/', '-'), ' ([-+Z])', '\1'), '([T ][0-9]+:[0-9]+)([^:0-9]|$)', '\1:00\2') AS TIMESTAMPTZ))) AS BIGINT)
  END AS "time"
)
FROM (
  SELECT * FROM read_csv(
    ['testdata/duckdb-profiles/data/orders.csv'],
    auto_detect = false, header = false, skip = 1, filename = 'idunify: file', hive_partitioning = false,
    delim = ',', quote = '"', escape = '"', comment = '', compression = 'uncompressed',
    new_line = '\n', columns = {'time': 'VARCHAR', 'email': 'VARCHAR', 'status': 'VARCHAR', 'total': 'VARCHAR', 'consent': 'VARCHAR'}
  )
);

-- The output schema must be fit to be written.
WITH
existing AS (
  SELECT lower(table_name) AS table_name, table_type FROM (FROM information_schema.tables WHERE lower(table_catalog) = lower(current_database())) AS tables
  WHERE lower(table_schema) = 'cdp_unification_shop'
),
problems AS (
  SELECT table_name || ' is a view. Compile with another --publish, or have `idunify run --publish` change it.' AS message
  FROM existing
  WHERE table_type = 'VIEW' AND table_name IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'enriched_orders', 'people', 'people_removed')
  UNION ALL
  SELECT 'people are forgotten here, which this script does not know. Compile it with --engine, or use `idunify run`.' AS message
  FROM existing
  WHERE table_name = 'idunify_forgotten'
  UNION ALL
  SELECT table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.' AS message
  FROM (
    SELECT database_name AS catalog_name, schema_name, table_name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, comment FROM duckdb_views()
  ) AS table_comments
  WHERE catalog_name = current_database() AND lower(schema_name) = 'cdp_unification_shop' AND coalesce(comment, '') <> 'Built by idunify'
    AND lower(table_name) IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'enriched_orders', 'people', 'people_removed')
)
SELECT error(message) FROM problems;

-- The source columns must be what this script was compiled for.
WITH
expected_types (table_id, column_name, label, wanted) AS (
  VALUES
    (1, 'time', 'orders.time', 'bigint'),
    (1, 'email', 'orders.email', 'varchar'),
    (1, 'total', 'orders.total', 'varchar'),
    (1, 'consent', 'orders.consent', 'varchar')
),
columns_in_main AS (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(column_comment, '') AS column_comment
  FROM (FROM information_schema.columns WHERE lower(table_catalog) = lower('idunify_scratch')) AS columns
  WHERE lower(table_schema) = 'main' AND lower(table_name) IN ('source of orders')
),
tables_in_main (table_id, table_name) AS (
  VALUES
    (1, 'source of orders')
),
source_columns AS (
  SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position, column_comment
  FROM columns_in_main AS listed
  JOIN tables_in_main AS sources ON sources.table_name = listed.table_name
),
problems AS (
  SELECT label || ' is ' || coalesce(data_type, 'missing') || ', which this script was not compiled for. Compile it again with --engine.' AS message
  FROM expected_types AS expected
  LEFT JOIN source_columns AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
  WHERE NOT coalesce(data_type = wanted, false)
)
SELECT error(message) FROM problems;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.idunify_state AS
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

COMMENT ON TABLE cdp_unification_shop.idunify_state IS 'Built by idunify';

-- What a newer idunify or someone else wrote is left alone.
WITH
problems AS (
  SELECT 'upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR) AS message
  FROM cdp_unification_shop.idunify_state
  WHERE format_version > 3
  UNION ALL
  SELECT 'idunify_forgotten has lost rows, so erased people could come back. Restore it.' AS message
  FROM cdp_unification_shop.idunify_state
  WHERE kind = 'forgotten'
)
SELECT error(message) FROM problems;

DROP TABLE IF EXISTS idunify_scratch.parameters;

-- The run's parameters, which are read once.
CREATE TABLE idunify_scratch.parameters AS
SELECT
  CAST(1735689600 AS BIGINT) AS clock,
  (SELECT coalesce(max("time") + 1, 0) FROM cdp_unification_shop.idunify_state WHERE kind IN ('run', 'stamp')) AS free_stamp;
