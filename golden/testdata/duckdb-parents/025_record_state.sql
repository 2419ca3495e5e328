-- ==== record_state ====

CREATE TABLE IF NOT EXISTS cdp_unification_web.device_id_source_key_stats AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_device_id_source_key_stats WHERE false;

COMMENT ON TABLE cdp_unification_web.device_id_source_key_stats IS 'Built by idunify';

ALTER TABLE cdp_unification_web.device_id_source_key_stats ADD COLUMN IF NOT EXISTS distinct_device BIGINT;

CREATE TABLE IF NOT EXISTS cdp_unification_web.device_id_changes AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_device_id_changes WHERE false;

COMMENT ON TABLE cdp_unification_web.device_id_changes IS 'Built by idunify';

CREATE TABLE IF NOT EXISTS cdp_unification_web.device_id_result_key_stats AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_device_id_result_key_stats WHERE false;

COMMENT ON TABLE cdp_unification_web.device_id_result_key_stats IS 'Built by idunify';

ALTER TABLE cdp_unification_web.device_id_result_key_stats ADD COLUMN IF NOT EXISTS distinct_with_device BIGINT;

ALTER TABLE cdp_unification_web.device_id_result_key_stats ADD COLUMN IF NOT EXISTS histogram_device VARCHAR;

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_source_key_stats AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats WHERE false;

COMMENT ON TABLE cdp_unification_web.person_id_source_key_stats IS 'Built by idunify';

ALTER TABLE cdp_unification_web.person_id_source_key_stats ADD COLUMN IF NOT EXISTS distinct_email BIGINT;

ALTER TABLE cdp_unification_web.person_id_source_key_stats ADD COLUMN IF NOT EXISTS distinct_device BIGINT;

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_changes AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes WHERE false;

COMMENT ON TABLE cdp_unification_web.person_id_changes IS 'Built by idunify';

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_result_key_stats AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats WHERE false;

COMMENT ON TABLE cdp_unification_web.person_id_result_key_stats IS 'Built by idunify';

ALTER TABLE cdp_unification_web.person_id_result_key_stats ADD COLUMN IF NOT EXISTS distinct_with_email BIGINT;

ALTER TABLE cdp_unification_web.person_id_result_key_stats ADD COLUMN IF NOT EXISTS distinct_with_device BIGINT;

ALTER TABLE cdp_unification_web.person_id_result_key_stats ADD COLUMN IF NOT EXISTS histogram_email VARCHAR;

ALTER TABLE cdp_unification_web.person_id_result_key_stats ADD COLUMN IF NOT EXISTS histogram_device VARCHAR;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_state;

-- The state after this run.
CREATE TABLE cdp_unification_web.idunify_tmp_script_state AS
WITH
columns_in_web AS (
  SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce(column_comment, '') AS column_comment
  FROM (FROM information_schema.columns WHERE lower(table_catalog) = lower(current_database())) AS columns
  WHERE lower(table_schema) = 'web' AND lower(table_name) IN ('logins')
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
  SELECT table_id, sha256(string_agg(column_name || ' ' || data_type, ',' ORDER BY ordinal_position)) AS digest
  FROM source_columns
  GROUP BY table_id
),
facts (kind, name, table_id, amount, detail) AS (
  VALUES
    ('id', 'device_id', 0, 0, ''),
    ('id', 'person_id', 0, 0, ''),
    ('source', 'logins', 1, 0, 'web.logins'),
    ('output', 'device_id_changes', 0, 0, ''),
    ('output', 'device_id_graph', 0, 0, ''),
    ('output', 'device_id_keys', 0, 0, ''),
    ('output', 'device_id_lookup', 0, 0, ''),
    ('output', 'device_id_result_key_stats', 0, 0, ''),
    ('output', 'device_id_source_key_stats', 0, 0, ''),
    ('output', 'device_id_tables', 0, 0, ''),
    ('output', 'enriched_logins', 0, 0, ''),
    ('output', 'person_id_changes', 0, 0, ''),
    ('output', 'person_id_graph', 0, 0, ''),
    ('output', 'person_id_keys', 0, 0, ''),
    ('output', 'person_id_lookup', 0, 0, ''),
    ('output', 'person_id_result_key_stats', 0, 0, ''),
    ('output', 'person_id_source_key_stats', 0, 0, ''),
    ('output', 'person_id_tables', 0, 0, '')
),
earlier_runs AS (
  SELECT * FROM cdp_unification_web.idunify_state WHERE kind = 'run' ORDER BY amount DESC LIMIT 999
),
marks AS (
  SELECT table_id, max_by(newest, utc_day) AS mark, min_by(oldest, utc_day) AS oldest_mark, true AS has_new_rows,
    false AS rereads_days, NULL AS reread_from, NULL AS reread_to
  FROM idunify_scratch.days
  GROUP BY table_id
),
counts AS (
  SELECT CAST('histogram' AS VARCHAR) AS kind, CAST('device_id' AS VARCHAR) AS name, table_id, key_type, group_size, amount
  FROM idunify_scratch.device_id_histogram
  UNION ALL
  SELECT CAST('histogram' AS VARCHAR) AS kind, CAST('person_id' AS VARCHAR) AS name, table_id, key_type, group_size, amount
  FROM idunify_scratch.person_id_histogram
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM idunify_scratch.guard_sizes_1
  WHERE recorded > 0
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM idunify_scratch.guard_sizes_2
  WHERE recorded > 0
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM idunify_scratch.guard_losses_1
  WHERE recorded > 0
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM idunify_scratch.guard_losses_2
  WHERE recorded > 0
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM idunify_scratch.guard_losses_3
  WHERE recorded > 0
),
recorded AS (
  SELECT
    CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
    CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
    CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time"
  FROM facts
  UNION ALL
  SELECT 'baseline', '311d0b07f1f747f8e045b6314a9f695a', NULL, NULL, NULL, NULL, NULL, 'exact',
    (SELECT clock FROM idunify_scratch.parameters)
  UNION ALL
  SELECT 'run', 'script', NULL, NULL, NULL, NULL, (SELECT coalesce(max(amount), 0) + 1 FROM earlier_runs),
    '{"mode":"full","reason":"a compiled script","ids":null}', (SELECT clock FROM idunify_scratch.parameters)
  UNION ALL
  SELECT kind, name, NULL, NULL, NULL, NULL, amount, detail, "time" FROM earlier_runs
  UNION ALL
  SELECT kind, name, NULL, NULL, NULL, NULL, NULL, detail, NULL
  FROM cdp_unification_web.idunify_state
  WHERE kind IN ('output', 'backing') AND kind || ' ' || name NOT IN (SELECT kind || ' ' || name FROM facts)
  UNION ALL
  SELECT 'columns', NULL, table_id, NULL, NULL, NULL, NULL, digest, NULL FROM column_digests
  UNION ALL
  SELECT 'mark', NULL, table_id, NULL, NULL, NULL, NULL, mark, NULL FROM marks WHERE mark IS NOT NULL
  UNION ALL
  SELECT 'day', NULL, table_id, utc_day, NULL, NULL, CAST(sum(row_count) AS BIGINT), CAST(sum(checksum) AS VARCHAR), NULL
  FROM idunify_scratch.days_read
  GROUP BY table_id, utc_day
  UNION ALL
  SELECT kind, name, table_id, NULL, key_type, group_size, amount, NULL, NULL FROM counts
)
SELECT 3 AS format_version, *, count(*) OVER () AS state_rows
FROM recorded;

COMMENT ON TABLE cdp_unification_web.idunify_tmp_script_state IS 'Built by idunify';
