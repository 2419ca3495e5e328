-- ==== record_state ====

CREATE TABLE IF NOT EXISTS "cdp_unification_web"."idunify_state" AS
SELECT 0 AS format_version, CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
    CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
    CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time", CAST(0 AS BIGINT) AS state_rows
FROM (VALUES (NULL, NULL, NULL, NULL, NULL)) AS facts (kind, name, table_id, amount, detail)
WHERE false;

COMMENT ON TABLE "cdp_unification_web"."idunify_state" IS 'Built by idunify';

-- A state that a newer idunify wrote is left alone.
SELECT error('upgrade idunify and compile again: the state has format ' || CAST(format_version AS VARCHAR))
FROM "cdp_unification_web"."idunify_state"
WHERE format_version > 1;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_state";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_state" AS
-- The state after this run. docs/state.md describes its rows.
SELECT 1 AS format_version, *, count(*) OVER () AS state_rows
FROM (
  SELECT CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
    CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
    CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time"
  FROM (VALUES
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
  ) AS facts (kind, name, table_id, amount, detail)
  UNION ALL
  SELECT 'baseline', '311d0b07f1f747f8e045b6314a9f695a', NULL, NULL, NULL, NULL, NULL, 'exact', CAST(1735689600 AS BIGINT)
  UNION ALL
  SELECT 'run', 'script', NULL, NULL, NULL, NULL, (SELECT coalesce(max(amount), 0) + 1 FROM "cdp_unification_web"."idunify_state" WHERE kind = 'run'), '{"mode":"full","reason":"a compiled script","ids":null}', CAST(1735689600 AS BIGINT)
  UNION ALL
  SELECT * FROM (
    SELECT kind, name, table_id, utc_day, key_type, group_size, amount, detail, "time"
    FROM "cdp_unification_web"."idunify_state" WHERE kind = 'run' ORDER BY amount DESC LIMIT 999
  )
  UNION ALL
  SELECT 'columns', NULL, table_id, NULL, NULL, NULL, NULL, digest, NULL
  FROM (
    SELECT table_id, sha256(string_agg(column_name || ' ' || data_type, ',' ORDER BY ordinal_position)) AS digest
    FROM "idunify_scratch"."source_columns"
    GROUP BY table_id
  )
  UNION ALL
  SELECT 'mark', NULL, table_id, NULL, NULL, NULL, NULL, mark, NULL FROM "idunify_scratch"."marks" WHERE mark IS NOT NULL
  UNION ALL
  SELECT 'day', NULL, table_id, utc_day, NULL, NULL, row_count, NULL, NULL FROM "idunify_scratch"."days" WHERE row_count IS NOT NULL
  UNION ALL
  SELECT kind, name, table_id, NULL, key_type, group_size, amount, NULL, NULL FROM (
    SELECT CAST('histogram' AS VARCHAR) AS kind, CAST('device_id' AS VARCHAR) AS name, table_id, key_type, group_size, amount FROM "idunify_scratch"."device_id_histogram"
    UNION ALL
    SELECT CAST('histogram' AS VARCHAR) AS kind, CAST('person_id' AS VARCHAR) AS name, table_id, key_type, group_size, amount FROM "idunify_scratch"."person_id_histogram"
  )
);
