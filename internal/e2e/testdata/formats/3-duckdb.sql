CREATE SCHEMA {out};

CREATE TABLE {out}.enriched_logins AS
SELECT CAST("time" AS BIGINT) AS "time", CAST("email" AS VARCHAR) AS "email", CAST("device" AS VARCHAR) AS "device", CAST("person_id" AS VARCHAR) AS "person_id"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 10, 'b', 'd1', 'lBe-5JQhqUEm'),
  (true, 20, 'c', 'd2', 'hEl68T1Iiukm'),
  (true, 30, 'e', 'd3', 'lU3tiddD9Tkm'),
  (true, 35, 'g', 'd5', 'Zz7_d_VfRs4m')
) AS stored (is_row, "time", "email", "device", "person_id")
WHERE is_row;
COMMENT ON TABLE {out}.enriched_logins IS 'Built by idunify';

CREATE TABLE {out}.enriched_visits AS
SELECT CAST("time" AS BIGINT) AS "time", CAST("device" AS VARCHAR) AS "device", CAST("person_id" AS VARCHAR) AS "person_id"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 10, 'd3', 'lU3tiddD9Tkm')
) AS stored (is_row, "time", "device", "person_id")
WHERE is_row;
COMMENT ON TABLE {out}.enriched_visits IS 'Built by idunify';

CREATE TABLE {out}.idunify_state AS
SELECT CAST("format_version" AS INTEGER) AS "format_version", CAST("kind" AS VARCHAR) AS "kind", CAST("name" AS VARCHAR) AS "name", CAST("table_id" AS INTEGER) AS "table_id", CAST("utc_day" AS BIGINT) AS "utc_day", CAST("key_type" AS INTEGER) AS "key_type", CAST("group_size" AS BIGINT) AS "group_size", CAST("amount" AS BIGINT) AS "amount", CAST("detail" AS VARCHAR) AS "detail", CAST("time" AS BIGINT) AS "time", CAST("state_rows" AS BIGINT) AS "state_rows"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 3, 'source rows', 'logins', 0, NULL, NULL, NULL, 4, '', NULL, 36),
  (true, 3, 'source rows', 'visits', 0, NULL, NULL, NULL, 1, '', NULL, 36),
  (true, 3, 'id', 'person_id', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'master', 'people', 0, NULL, NULL, NULL, 0, '353a63b150e11b215b02f37c263d4f88=', NULL, 36),
  (true, 3, 'source', 'logins', 1, NULL, NULL, NULL, 0, 'shop.logins', NULL, 36),
  (true, 3, 'columns', '', 1, NULL, NULL, NULL, 0, 'ba8f4d0dd36c615415a16a3068abb3be93be4962ade4066bbec7f5144f32777c', NULL, 36),
  (true, 3, 'source', 'visits', 2, NULL, NULL, NULL, 0, 'shop.visits', NULL, 36),
  (true, 3, 'columns', '', 2, NULL, NULL, NULL, 0, 'f102618ffac448239fafa0486cac3c8844133f8c4c6ab34d0d822286b545d9b2', NULL, 36),
  (true, 3, 'output', 'enriched_logins', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'enriched_visits', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'people', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_changes', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_graph', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_keys', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_lookup', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_result_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_source_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'output', 'person_id_tables', 0, NULL, NULL, NULL, 0, '', NULL, 36),
  (true, 3, 'baseline', '83cb843cc3537cffdef8a783f93ad616', NULL, NULL, NULL, NULL, NULL, 'exact', 1735689600, 36),
  (true, 3, 'run', '12f630ba6da6', NULL, NULL, NULL, NULL, 1, '{"mode":"full","reason":"there is no earlier run","seconds":0.224,"ids":{"person_id":{"count":4,"key_values":8,"loops":1,"largest_group":2,"unsettled":[0]}},"tables":{"logins":{"rows":4,"new_rows":4,"rows_without_id":{"person_id":0}},"visits":{"rows":1,"new_rows":1,"rows_without_id":{"person_id":0}}}}', 1735689600, 36),
  (true, 3, 'mark', NULL, 1, NULL, NULL, NULL, NULL, '35', NULL, 36),
  (true, 3, 'mark', NULL, 2, NULL, NULL, NULL, NULL, '10', NULL, 36),
  (true, 3, 'day', NULL, 1, 0, NULL, NULL, 4, '43202312612154835777', NULL, 36),
  (true, 3, 'day', NULL, 2, 0, NULL, NULL, 1, '9077614533167704268', NULL, 36),
  (true, 3, 'histogram', 'person_id', 1, NULL, -1, 1, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 0, NULL, -1, 1, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 2, NULL, 1, 1, 1, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 0, NULL, 1, 1, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 1, NULL, 2, 1, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 0, NULL, 2, 1, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 2, NULL, -1, 1, 1, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 1, NULL, 0, 2, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 2, NULL, 0, 2, 1, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 0, NULL, 0, 2, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 1, NULL, 1, 1, 4, NULL, NULL, 36),
  (true, 3, 'histogram', 'person_id', 2, NULL, 2, 1, 1, NULL, NULL, 36)
) AS stored (is_row, "format_version", "kind", "name", "table_id", "utc_day", "key_type", "group_size", "amount", "detail", "time", "state_rows")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_state IS 'Built by idunify';

CREATE TABLE {out}.people AS
SELECT CAST("person_id" AS VARCHAR) AS "person_id", CAST("devices" AS VARCHAR ARRAY) AS "devices", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 'lBe-5JQhqUEm', ARRAY['d1'], 1735689600),
  (true, 'hEl68T1Iiukm', ARRAY['d2'], 1735689600),
  (true, 'lU3tiddD9Tkm', ARRAY['d3'], 1735689600),
  (true, 'Zz7_d_VfRs4m', ARRAY['d5'], 1735689600)
) AS stored (is_row, "person_id", "devices", "time")
WHERE is_row;
COMMENT ON TABLE {out}.people IS 'Built by idunify';

CREATE TABLE {out}.person_id_changes AS
SELECT CAST("previous_id" AS VARCHAR) AS "previous_id", CAST("new_id" AS VARCHAR) AS "new_id", CAST("kind" AS VARCHAR) AS "kind", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL)
) AS stored (is_row, "previous_id", "new_id", "kind", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_changes IS 'Built by idunify';

CREATE TABLE {out}.person_id_graph AS
SELECT CAST("follower_id" AS VARCHAR) AS "follower_id", CAST("follower_ns" AS INTEGER) AS "follower_ns", CAST("leader_id" AS VARCHAR) AS "leader_id", CAST("leader_ns" AS INTEGER) AS "leader_ns", CAST("follower_first_seen_at" AS BIGINT) AS "follower_first_seen_at", CAST("follower_last_seen_at" AS BIGINT) AS "follower_last_seen_at", CAST("follower_source_table_ids" AS INTEGER ARRAY) AS "follower_source_table_ids", CAST("follower_last_processed_at" AS BIGINT) AS "follower_last_processed_at", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'd3', 2, 'e', 1, 10, 30, ARRAY[1, 2], 1735689600, 1735689600),
  (true, 'g', 1, 'g', 1, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'd5', 2, 'g', 1, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'b', 1, 'b', 1, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'd1', 2, 'b', 1, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'e', 1, 'e', 1, 30, 30, ARRAY[1], 1735689600, 1735689600),
  (true, 'c', 1, 'c', 1, 20, 20, ARRAY[1], 1735689600, 1735689600),
  (true, 'd2', 2, 'c', 1, 20, 20, ARRAY[1], 1735689600, 1735689600)
) AS stored (is_row, "follower_id", "follower_ns", "leader_id", "leader_ns", "follower_first_seen_at", "follower_last_seen_at", "follower_source_table_ids", "follower_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_graph IS 'Built by idunify';

CREATE TABLE {out}.person_id_keys AS
SELECT CAST("key_type" AS INTEGER) AS "key_type", CAST("key_name" AS VARCHAR) AS "key_name", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 1, 'email', 1735689600),
  (true, 2, 'device', 1735689600)
) AS stored (is_row, "key_type", "key_name", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_keys IS 'Built by idunify';

CREATE TABLE {out}.person_id_lookup AS
SELECT CAST("canonical_id" AS VARCHAR) AS "canonical_id", CAST("id" AS VARCHAR) AS "id", CAST("id_key_type" AS INTEGER) AS "id_key_type", CAST("canonical_id_first_seen_at" AS BIGINT) AS "canonical_id_first_seen_at", CAST("canonical_id_last_seen_at" AS BIGINT) AS "canonical_id_last_seen_at", CAST("id_first_seen_at" AS BIGINT) AS "id_first_seen_at", CAST("id_last_seen_at" AS BIGINT) AS "id_last_seen_at", CAST("id_source_table_ids" AS INTEGER ARRAY) AS "id_source_table_ids", CAST("id_last_processed_at" AS BIGINT) AS "id_last_processed_at", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'lU3tiddD9Tkm', 'd3', 2, 10, 30, 10, 30, ARRAY[1, 2], 1735689600, 1735689600),
  (true, 'Zz7_d_VfRs4m', 'g', 1, 35, 35, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'Zz7_d_VfRs4m', 'd5', 2, 35, 35, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'lBe-5JQhqUEm', 'b', 1, 10, 10, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'lBe-5JQhqUEm', 'd1', 2, 10, 10, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'lU3tiddD9Tkm', 'e', 1, 10, 30, 30, 30, ARRAY[1], 1735689600, 1735689600),
  (true, 'hEl68T1Iiukm', 'c', 1, 20, 20, 20, 20, ARRAY[1], 1735689600, 1735689600),
  (true, 'hEl68T1Iiukm', 'd2', 2, 20, 20, 20, 20, ARRAY[1], 1735689600, 1735689600)
) AS stored (is_row, "canonical_id", "id", "id_key_type", "canonical_id_first_seen_at", "canonical_id_last_seen_at", "id_first_seen_at", "id_last_seen_at", "id_source_table_ids", "id_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_lookup IS 'Built by idunify';

CREATE TABLE {out}.person_id_result_key_stats AS
SELECT CAST("from_table" AS VARCHAR) AS "from_table", CAST("total_distinct" AS BIGINT) AS "total_distinct", CAST("distinct_with_email" AS BIGINT) AS "distinct_with_email", CAST("distinct_with_device" AS BIGINT) AS "distinct_with_device", CAST("histogram_email" AS VARCHAR) AS "histogram_email", CAST("histogram_device" AS VARCHAR) AS "histogram_device", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'visits', 1, 1, 1, '1:1', '1:1', 1735689600),
  (true, '*', 4, 4, 4, '1:4', '1:4', 1735689600),
  (true, 'logins', 4, 4, 4, '1:4', '1:4', 1735689600)
) AS stored (is_row, "from_table", "total_distinct", "distinct_with_email", "distinct_with_device", "histogram_email", "histogram_device", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_result_key_stats IS 'Built by idunify';

CREATE TABLE {out}.person_id_source_key_stats AS
SELECT CAST("from_table" AS VARCHAR) AS "from_table", CAST("total_distinct" AS BIGINT) AS "total_distinct", CAST("distinct_email" AS BIGINT) AS "distinct_email", CAST("distinct_device" AS BIGINT) AS "distinct_device", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL),
  (true, 'visits', 2, 0, 1, 1735689600),
  (true, '*', 5, 4, 4, 1735689600),
  (true, 'logins', 5, 4, 4, 1735689600)
) AS stored (is_row, "from_table", "total_distinct", "distinct_email", "distinct_device", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_source_key_stats IS 'Built by idunify';

CREATE TABLE {out}.person_id_tables AS
SELECT CAST("table_id" AS INTEGER) AS "table_id", CAST("table_name" AS VARCHAR) AS "table_name", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 1, 'logins', 1735689600),
  (true, 2, 'visits', 1735689600)
) AS stored (is_row, "table_id", "table_name", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_tables IS 'Built by idunify';
