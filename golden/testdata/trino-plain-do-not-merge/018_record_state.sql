-- ==== record_state ====

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_source_key_stats
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_changes
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_web.person_id_result_key_stats
COMMENT 'Built by idunify' AS
SELECT * FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats WHERE false;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_state;

-- The state after this run.
CREATE TABLE cdp_unification_web.idunify_tmp_script_state
COMMENT 'Built by idunify' AS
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
facts (kind, name, table_id, amount, detail) AS (
  VALUES
    ('id', 'person_id', 0, 0, ''),
    ('source', 'logins', 1, 0, 'web.logins'),
    ('output', 'enriched_logins', 0, 0, ''),
    ('output', 'person_id_changes', 0, 0, ''),
    ('output', 'person_id_graph', 0, 0, ''),
    ('output', 'person_id_keys', 0, 0, ''),
    ('output', 'person_id_lookup', 0, 0, ''),
    ('output', 'person_id_result_key_stats', 0, 0, ''),
    ('output', 'person_id_source_key_stats', 0, 0, ''),
    ('output', 'person_id_tables', 0, 0, ''),
    ('append', 'person_id_source_key_stats', 0, 0, 'idunify_tmp_script_new_person_id_source_key_stats'),
    ('replace', 'person_id_graph', 0, 64, 'idunify_tmp_script_new_person_id_graph follower_id'),
    ('replace', 'person_id_lookup', 0, 64, 'idunify_tmp_script_new_person_id_lookup id'),
    ('append', 'person_id_result_key_stats', 0, 0, 'idunify_tmp_script_new_person_id_result_key_stats'),
    ('replace', 'person_id_keys', 0, 0, 'idunify_tmp_script_new_person_id_keys'),
    ('replace', 'person_id_tables', 0, 0, 'idunify_tmp_script_new_person_id_tables'),
    ('replace', 'enriched_logins', 0, 0, 'idunify_tmp_script_new_enriched_logins'),
    ('append', 'person_id_changes', 0, 0, 'idunify_tmp_script_new_person_id_changes')
),
earlier_runs AS (
  SELECT * FROM cdp_unification_web.idunify_state WHERE kind = 'run' ORDER BY amount DESC LIMIT 999
),
marks AS (
  SELECT table_id, max_by(newest, utc_day) AS mark, min_by(oldest, utc_day) AS oldest_mark, true AS has_new_rows,
    false AS rereads_days, NULL AS reread_from, NULL AS reread_to
  FROM cdp_unification_web.idunify_tmp_script_days
  GROUP BY table_id
),
counts AS (
  SELECT CAST('histogram' AS VARCHAR) AS kind, CAST('person_id' AS VARCHAR) AS name, table_id, key_type, group_size, amount
  FROM cdp_unification_web.idunify_tmp_script_person_id_histogram
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM cdp_unification_web.idunify_tmp_script_guard_sizes_1
  WHERE recorded > 0
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM cdp_unification_web.idunify_tmp_script_guard_losses_1
  WHERE recorded > 0
  UNION ALL
  SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
  FROM cdp_unification_web.idunify_tmp_script_guard_losses_2
  WHERE recorded > 0
  UNION ALL
  SELECT CAST('rows before' AS VARCHAR) AS kind, CAST('person_id_source_key_stats' AS VARCHAR) AS name, 0 AS table_id, 0 AS key_type,
    CAST(0 AS BIGINT) AS group_size, count(*) AS amount
  FROM cdp_unification_web.person_id_source_key_stats
  UNION ALL
  SELECT 'rows added', 'person_id_source_key_stats', 0, 0, 0, count(*) FROM cdp_unification_web.idunify_tmp_script_new_person_id_source_key_stats
  UNION ALL
  SELECT CAST('rows before' AS VARCHAR) AS kind, CAST('person_id_result_key_stats' AS VARCHAR) AS name, 0 AS table_id, 0 AS key_type,
    CAST(0 AS BIGINT) AS group_size, count(*) AS amount
  FROM cdp_unification_web.person_id_result_key_stats
  UNION ALL
  SELECT 'rows added', 'person_id_result_key_stats', 0, 0, 0, count(*) FROM cdp_unification_web.idunify_tmp_script_new_person_id_result_key_stats
  UNION ALL
  SELECT CAST('rows before' AS VARCHAR) AS kind, CAST('person_id_changes' AS VARCHAR) AS name, 0 AS table_id, 0 AS key_type,
    CAST(0 AS BIGINT) AS group_size, count(*) AS amount
  FROM cdp_unification_web.person_id_changes
  UNION ALL
  SELECT 'rows added', 'person_id_changes', 0, 0, 0, count(*) FROM cdp_unification_web.idunify_tmp_script_new_person_id_changes
),
recorded AS (
  SELECT
    CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
    CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
    CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time"
  FROM facts
  UNION ALL
  SELECT 'baseline', '9926d8cb60b1fcc377159bef62fc5e49', NULL, NULL, NULL, NULL, NULL, 'exact',
    (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters)
  UNION ALL
  SELECT 'run', 'script', NULL, NULL, NULL, NULL, (SELECT coalesce(max(amount), 0) + 1 FROM earlier_runs),
    '{"mode":"full","reason":"a compiled script","ids":null}', (SELECT clock FROM cdp_unification_web.idunify_tmp_script_parameters)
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
  FROM cdp_unification_web.idunify_tmp_script_days_read
  GROUP BY table_id, utc_day
  UNION ALL
  SELECT 'tie', 'person_id', NULL, NULL, NULL, NULL, NULL, group_id, NULL FROM cdp_unification_web.idunify_tmp_script_person_id_ties
  UNION ALL
  SELECT kind, name, table_id, NULL, key_type, group_size, amount, NULL, NULL FROM counts
)
SELECT 3 AS format_version, *, count(*) OVER () AS state_rows
FROM recorded;
