-- Compiled by idunify: the incremental run of unification web, for duckdb.
-- Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.
-- The script takes no lock, so let nothing else write to the output schema meanwhile.
--
-- It assumes, and checks, that the source columns have the types that they had when it was compiled.

-- ==== prepare ====

CREATE SCHEMA IF NOT EXISTS cdp_unification_web;

ATTACH IF NOT EXISTS ':memory:' AS idunify_scratch (READ_WRITE);

SET TimeZone = 'UTC';

CREATE OR REPLACE VIEW idunify_scratch.main."stamps of logins" AS
SELECT CAST(list((filename, size, last_modified) ORDER BY filename) AS VARCHAR) AS stamps FROM read_blob(['testdata/duckdb-typed-incremental/data/logins.csv']);

SET VARIABLE "stamps of logins" = (SELECT stamps FROM idunify_scratch.main."stamps of logins");

-- Each file of the source must have the columns that are read.
SELECT error(file || ' is not laid out like the files that this script was compiled for. Compile it again, or use `idunify run`.')
FROM (
  -- From here on, it depends on the files.
  SELECT filename AS file FROM read_blob(['testdata/duckdb-typed-incremental/data/logins.csv'])
  WHERE size > 0 AND filename NOT IN (
    SELECT file
    FROM (
      SELECT "idunify: file" AS file, concat("time", '|', email, '|', device, '|', score) AS cells
      FROM read_csv(
        ['testdata/duckdb-typed-incremental/data/logins.csv'],
        auto_detect = false, header = false, skip = 0, filename = 'idunify: file', hive_partitioning = false,
        delim = ',', quote = '"', escape = '"', comment = '', compression = 'uncompressed',
        parallel = false, new_line = '\n', columns = {'time': 'VARCHAR', 'email': 'VARCHAR', 'device': 'VARCHAR', 'score': 'VARCHAR'}
      )
      LIMIT 1
    )
    GROUP BY file
    HAVING lower(regexp_replace(first(cells), '[\x{FEFF}"\s]', '', 'g')) IN (lower(regexp_replace('time|email|device|score', '[\x{FEFF}"\s]', '', 'g')))
  )
  -- Up to here.
);

-- A source, read from files.
CREATE OR REPLACE VIEW idunify_scratch.main."source of logins" AS
SELECT * EXCLUDE ("idunify: file") REPLACE (
  CASE
    WHEN regexp_full_match("time", ' *[-+]?([0-9]{1,18}|[1-8][0-9]{18}) *') THEN CAST("time" AS BIGINT)
    WHEN regexp_full_match("time", ' *[-+]?[0-9]{1,18}\.[0-9]+ *') THEN CAST(floor(CAST("time" AS DECIMAL(28, 9))) AS BIGINT)
    ELSE CAST(floor(epoch(CAST(regexp_replace(regexp_replace(replace(nullif(trim("time"), ''), '/', '-'), ' ([-+Z])', '\1'), '([T ][0-9]+:[0-9]+)([^:0-9]|$)', '\1:00\2') AS TIMESTAMPTZ))) AS BIGINT)
  END AS "time"
)
FROM (
  SELECT * FROM read_csv(
    ['testdata/duckdb-typed-incremental/data/logins.csv'],
    auto_detect = false, header = false, skip = 1, filename = 'idunify: file', hive_partitioning = false,
    delim = ',', quote = '"', escape = '"', comment = '', compression = 'uncompressed',
    new_line = '\n', columns = {'time': 'VARCHAR', 'email': 'VARCHAR', 'device': 'VARCHAR', 'score': 'VARCHAR'}
  )
);

-- The output schema must be fit to be written.
WITH
existing AS (
  SELECT lower(table_name) AS table_name, table_type FROM (FROM information_schema.tables WHERE lower(table_catalog) = lower(current_database())) AS tables
  WHERE lower(table_schema) = 'cdp_unification_web'
),
problems AS (
  SELECT table_name || ' is a view. Compile with another --publish, or have `idunify run --publish` change it.' AS message
  FROM existing
  WHERE table_type = 'VIEW' AND table_name IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'enriched_logins', 'people')
  UNION ALL
  SELECT 'people are forgotten here, which this script does not know. Compile it with --engine, or use `idunify run`.' AS message
  FROM existing
  WHERE table_name = 'idunify_forgotten'
  UNION ALL
  SELECT 'there is no earlier run to build on: ' || table_name || ' is missing. Run the full script.' AS message
  FROM UNNEST(ARRAY['idunify_state', 'person_id_graph', 'person_id_lookup', 'person_id_keys',
    'person_id_tables', 'person_id_source_key_stats', 'person_id_result_key_stats',
    'person_id_changes', 'enriched_logins']) AS needed (table_name)
  WHERE table_name NOT IN (SELECT table_name FROM existing)
  UNION ALL
  SELECT table_name || ' was not created by idunify, so it is left alone. Rename it, or use another schema.' AS message
  FROM (
    SELECT database_name AS catalog_name, schema_name, table_name, comment FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, comment FROM duckdb_views()
  ) AS table_comments
  WHERE catalog_name = current_database() AND lower(schema_name) = 'cdp_unification_web' AND coalesce(comment, '') <> 'Built by idunify'
    AND lower(table_name) IN ('person_id_graph', 'person_id_lookup', 'person_id_keys', 'person_id_tables',
      'person_id_source_key_stats', 'person_id_result_key_stats', 'person_id_changes',
      'enriched_logins', 'people')
)
SELECT error(message) FROM problems;

-- The source columns must be what this script was compiled for.
WITH
expected_types (table_id, column_name, label, wanted) AS (
  VALUES
    (1, 'time', 'logins.time', 'bigint'),
    (1, 'email', 'logins.email', 'varchar'),
    (1, 'device', 'logins.device', 'varchar'),
    (1, 'score', 'logins.score', 'varchar')
),
columns_in_main AS (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(column_comment, '') AS column_comment
  FROM (FROM information_schema.columns WHERE lower(table_catalog) = lower('idunify_scratch')) AS columns
  WHERE lower(table_schema) = 'main' AND lower(table_name) IN ('source of logins')
),
tables_in_main (table_id, table_name) AS (
  VALUES
    (1, 'source of logins')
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

-- A state that a newer idunify wrote is left alone.
WITH
problems AS (
  SELECT 'upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR) AS message
  FROM cdp_unification_web.idunify_state
  WHERE format_version > 3
)
SELECT error(message) FROM problems;

-- The last run must have been a whole one, of this config and these source columns.
WITH
columns_in_main AS (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(column_comment, '') AS column_comment
  FROM (FROM information_schema.columns WHERE lower(table_catalog) = lower('idunify_scratch')) AS columns
  WHERE lower(table_schema) = 'main' AND lower(table_name) IN ('source of logins')
),
tables_in_main (table_id, table_name) AS (
  VALUES
    (1, 'source of logins')
),
source_columns AS (
  SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position, column_comment
  FROM columns_in_main AS listed
  JOIN tables_in_main AS sources ON sources.table_name = listed.table_name
),
column_digests AS (
  SELECT table_id, sha256(string_agg(column_name || ' ' || data_type, ',' ORDER BY ordinal_position)) AS digest
  FROM source_columns
  GROUP BY table_id
),
problems AS (
  SELECT 'there is no whole earlier run of this config. Run the full script.' AS message
  FROM cdp_unification_web.idunify_state
  HAVING count(*) <> max(state_rows) OR count(*) FILTER (
    WHERE kind = 'baseline' AND name = '5f1e80ebf78b7d073bfcf3cf06852b57' AND format_version = 3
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
SELECT error(message) FROM problems;

DROP TABLE IF EXISTS idunify_scratch.previous_marks;

-- The last run's marks.
CREATE TABLE idunify_scratch.previous_marks AS
WITH
marks AS (
  SELECT table_id, detail AS mark FROM cdp_unification_web.idunify_state WHERE kind = 'mark'
)
SELECT
  coalesce(max(IF(table_id = 1, mark, NULL)), '-9223372036854775808') AS logins_mark
FROM marks;
