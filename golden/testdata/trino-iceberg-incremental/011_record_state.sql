-- ==== record_state ====

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_state";

CREATE TABLE "cdp_unification_web"."idunify_tmp_script_state"
COMMENT 'Built by idunify' AS
-- The state after this run. docs/state.md describes its rows.
SELECT 1 AS format_version, *, count(*) OVER () AS state_rows
FROM (
  SELECT CAST(kind AS VARCHAR) AS kind, CAST(name AS VARCHAR) AS name, CAST(table_id AS INTEGER) AS table_id,
    CAST(NULL AS BIGINT) AS utc_day, CAST(NULL AS INTEGER) AS key_type, CAST(NULL AS BIGINT) AS group_size,
    CAST(amount AS BIGINT) AS amount, CAST(detail AS VARCHAR) AS detail, CAST(NULL AS BIGINT) AS "time"
  FROM (VALUES
    ('output', 'enriched_logins', 0, 0, ''),
    ('output', 'person_id_changes', 0, 0, ''),
    ('output', 'person_id_graph', 0, 0, ''),
    ('output', 'person_id_keys', 0, 0, ''),
    ('output', 'person_id_lookup', 0, 0, ''),
    ('output', 'person_id_result_key_stats', 0, 0, ''),
    ('output', 'person_id_source_key_stats', 0, 0, ''),
    ('output', 'person_id_tables', 0, 0, ''),
    ('replace', 'person_id_graph', 0, 64, 'idunify_tmp_script_new_person_id_graph follower_id'),
    ('replace', 'person_id_lookup', 0, 64, 'idunify_tmp_script_new_person_id_lookup id'),
    ('replace', 'person_id_changes', 0, 0, 'idunify_tmp_script_new_person_id_changes'),
    ('replace', 'person_id_result_key_stats', 0, 0, 'idunify_tmp_script_new_person_id_result_key_stats'),
    ('replace', 'enriched_logins', 0, 0, 'idunify_tmp_script_new_enriched_logins')
  ) AS facts (kind, name, table_id, amount, detail)
  UNION ALL
  SELECT 'baseline', 'a0aa7f9facca7f2ca8fa3ea6169ae997', NULL, NULL, NULL, NULL, NULL, 'exact', (SELECT max("time") FROM "cdp_unification_web"."idunify_state" WHERE kind = 'baseline')
  UNION ALL
  SELECT 'run', 'script', NULL, NULL, NULL, NULL, (SELECT coalesce(max(amount), 0) + 1 FROM "cdp_unification_web"."idunify_state" WHERE kind = 'run'), '{"mode":"incremental","reason":"a compiled script","ids":null}', CAST(1735689600 AS BIGINT)
  UNION ALL
  SELECT * FROM (
    SELECT kind, name, table_id, utc_day, key_type, group_size, amount, detail, "time"
    FROM "cdp_unification_web"."idunify_state" WHERE kind = 'run' ORDER BY amount DESC LIMIT 999
  )
  UNION ALL
  SELECT 'columns', NULL, table_id, NULL, NULL, NULL, NULL, digest, NULL
  FROM (
    SELECT table_id, lower(to_hex(sha256(to_utf8(array_join(array_agg(column_name || ' ' || data_type ORDER BY ordinal_position), ','))))) AS digest
    FROM "cdp_unification_web"."idunify_tmp_script_source_columns"
    GROUP BY table_id
  )
  UNION ALL
  SELECT 'mark', NULL, table_id, NULL, NULL, NULL, NULL, mark, NULL FROM "cdp_unification_web"."idunify_tmp_script_marks" WHERE mark IS NOT NULL
  UNION ALL
  SELECT 'day', NULL, table_id, utc_day, NULL, NULL, row_count, NULL, NULL FROM "cdp_unification_web"."idunify_tmp_script_days" WHERE row_count IS NOT NULL
  UNION ALL
  SELECT kind, name, table_id, NULL, key_type, group_size, amount, NULL, NULL FROM (
    SELECT CAST('histogram' AS VARCHAR) AS kind, CAST('person_id' AS VARCHAR) AS name, table_id, key_type, group_size, amount FROM "cdp_unification_web"."idunify_tmp_script_person_id_histogram"
  )
);
