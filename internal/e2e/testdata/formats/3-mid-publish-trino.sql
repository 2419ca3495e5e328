CREATE SCHEMA {out};

CREATE TABLE {out}.enriched_logins AS
SELECT CAST("time" AS bigint) AS "time", CAST("email" AS varchar) AS "email", CAST("device" AS varchar) AS "device", CAST("person_id" AS varchar) AS "person_id"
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
SELECT CAST("time" AS bigint) AS "time", CAST("device" AS varchar) AS "device", CAST("person_id" AS varchar) AS "person_id"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 10, 'd3', 'lU3tiddD9Tkm')
) AS stored (is_row, "time", "device", "person_id")
WHERE is_row;
COMMENT ON TABLE {out}.enriched_visits IS 'Built by idunify';

CREATE TABLE {out}.idunify_state AS
SELECT CAST("format_version" AS integer) AS "format_version", CAST("kind" AS varchar) AS "kind", CAST("name" AS varchar) AS "name", CAST("table_id" AS integer) AS "table_id", CAST("utc_day" AS bigint) AS "utc_day", CAST("key_type" AS integer) AS "key_type", CAST("group_size" AS bigint) AS "group_size", CAST("amount" AS bigint) AS "amount", CAST("detail" AS varchar) AS "detail", CAST("time" AS bigint) AS "time", CAST("state_rows" AS bigint) AS "state_rows"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 3, 'source rows', 'visits', 0, NULL, NULL, NULL, 1, '', NULL, 46),
  (true, 3, 'source rows', 'logins', 0, NULL, NULL, NULL, 4, '', NULL, 46),
  (true, 3, 'id', 'person_id', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'master', 'people', 0, NULL, NULL, NULL, 0, '353a63b150e11b215b02f37c263d4f88=', NULL, 46),
  (true, 3, 'source', 'logins', 1, NULL, NULL, NULL, 0, 'stored_shop.logins', NULL, 46),
  (true, 3, 'columns', '', 1, NULL, NULL, NULL, 0, 'ba8f4d0dd36c615415a16a3068abb3be93be4962ade4066bbec7f5144f32777c', NULL, 46),
  (true, 3, 'source', 'visits', 2, NULL, NULL, NULL, 0, 'stored_shop.visits', NULL, 46),
  (true, 3, 'columns', '', 2, NULL, NULL, NULL, 0, 'f102618ffac448239fafa0486cac3c8844133f8c4c6ab34d0d822286b545d9b2', NULL, 46),
  (true, 3, 'output', 'enriched_logins', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'enriched_visits', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'people', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_changes', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_graph', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_keys', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_lookup', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_result_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_source_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'output', 'person_id_tables', 0, NULL, NULL, NULL, 0, '', NULL, 46),
  (true, 3, 'replace', 'enriched_logins', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_enriched_logins', NULL, 46),
  (true, 3, 'replace', 'enriched_visits', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_enriched_visits', NULL, 46),
  (true, 3, 'replace', 'people', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_people', NULL, 46),
  (true, 3, 'replace', 'person_id_changes', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_person_id_changes', NULL, 46),
  (true, 3, 'replace', 'person_id_graph', 0, NULL, NULL, NULL, 2, 'idunify_tmp_ac5f675e844e_new_person_id_graph follower_id', NULL, 46),
  (true, 3, 'replace', 'person_id_keys', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_person_id_keys', NULL, 46),
  (true, 3, 'replace', 'person_id_lookup', 0, NULL, NULL, NULL, 2, 'idunify_tmp_ac5f675e844e_new_person_id_lookup id', NULL, 46),
  (true, 3, 'replace', 'person_id_result_key_stats', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_person_id_result_key_stats', NULL, 46),
  (true, 3, 'replace', 'person_id_source_key_stats', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_person_id_source_key_stats', NULL, 46),
  (true, 3, 'replace', 'person_id_tables', 0, NULL, NULL, NULL, 0, 'idunify_tmp_ac5f675e844e_new_person_id_tables', NULL, 46),
  (true, 3, 'baseline', '1a1248e9f00f2769f66b22b6f337f9e9', NULL, NULL, NULL, NULL, NULL, 'exact', 1735689600, 46),
  (true, 3, 'histogram', 'person_id', 0, NULL, -1, 1, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 0, NULL, 0, 2, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 0, NULL, 1, 1, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 0, NULL, 2, 1, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 1, NULL, -1, 1, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 1, NULL, 0, 2, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 1, NULL, 1, 1, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 1, NULL, 2, 1, 4, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 2, NULL, -1, 1, 1, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 2, NULL, 0, 2, 1, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 2, NULL, 1, 1, 1, NULL, NULL, 46),
  (true, 3, 'histogram', 'person_id', 2, NULL, 2, 1, 1, NULL, NULL, 46),
  (true, 3, 'run', 'ac5f675e844e', NULL, NULL, NULL, NULL, 1, '{"mode":"full","reason":"there is no earlier run","seconds":6.95,"ids":{"person_id":{"count":4,"key_values":8,"loops":1,"largest_group":2,"unsettled":[0]}},"tables":{"logins":{"rows":4,"new_rows":4,"rows_without_id":{"person_id":0}},"visits":{"rows":1,"new_rows":1,"rows_without_id":{"person_id":0}}}}', 1735689600, 46),
  (true, 3, 'day', NULL, 1, 0, NULL, NULL, 4, '-4879625380163254014', NULL, 46),
  (true, 3, 'day', NULL, 2, 0, NULL, NULL, 1, '-4548546734838568266', NULL, 46),
  (true, 3, 'mark', NULL, 2, NULL, NULL, NULL, NULL, '10', NULL, 46),
  (true, 3, 'mark', NULL, 1, NULL, NULL, NULL, NULL, '35', NULL, 46)
) AS stored (is_row, "format_version", "kind", "name", "table_id", "utc_day", "key_type", "group_size", "amount", "detail", "time", "state_rows")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_state IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_commit AS
SELECT CAST("format_version" AS integer) AS "format_version", CAST("kind" AS varchar) AS "kind", CAST("name" AS varchar) AS "name", CAST("table_id" AS integer) AS "table_id", CAST("utc_day" AS bigint) AS "utc_day", CAST("key_type" AS integer) AS "key_type", CAST("group_size" AS bigint) AS "group_size", CAST("amount" AS bigint) AS "amount", CAST("detail" AS varchar) AS "detail", CAST("time" AS bigint) AS "time", CAST("state_rows" AS bigint) AS "state_rows"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 3, 'source rows', 'visits', 0, NULL, NULL, NULL, 3, '', NULL, 56),
  (true, 3, 'source rows', 'logins', 0, NULL, NULL, NULL, 6, '', NULL, 56),
  (true, 3, 'id', 'person_id', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'master', 'people', 0, NULL, NULL, NULL, 0, '353a63b150e11b215b02f37c263d4f88=', NULL, 56),
  (true, 3, 'source', 'logins', 1, NULL, NULL, NULL, 0, 'stored_shop.logins', NULL, 56),
  (true, 3, 'columns', '', 1, NULL, NULL, NULL, 0, 'ba8f4d0dd36c615415a16a3068abb3be93be4962ade4066bbec7f5144f32777c', NULL, 56),
  (true, 3, 'source', 'visits', 2, NULL, NULL, NULL, 0, 'stored_shop.visits', NULL, 56),
  (true, 3, 'columns', '', 2, NULL, NULL, NULL, 0, 'f102618ffac448239fafa0486cac3c8844133f8c4c6ab34d0d822286b545d9b2', NULL, 56),
  (true, 3, 'output', 'enriched_logins', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'enriched_visits', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'people', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_changes', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_graph', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_keys', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_lookup', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_result_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_source_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'output', 'person_id_tables', 0, NULL, NULL, NULL, 0, '', NULL, 56),
  (true, 3, 'replace', 'enriched_logins', 0, NULL, NULL, NULL, 0, 'idunify_tmp_f8decf46256a_new_enriched_logins_', NULL, 56),
  (true, 3, 'append', 'enriched_visits', 0, NULL, NULL, NULL, 0, 'idunify_tmp_f8decf46256a_new_enriched_visits', NULL, 56),
  (true, 3, 'replace', 'people', 0, NULL, NULL, NULL, 0, 'idunify_tmp_f8decf46256a_new_people_', NULL, 56),
  (true, 3, 'replace', 'person_id_changes', 0, NULL, NULL, NULL, 0, 'idunify_tmp_f8decf46256a_whole_person_id_changes', NULL, 56),
  (true, 3, 'replace', 'person_id_graph', 0, NULL, NULL, NULL, 2, 'idunify_tmp_f8decf46256a_new_person_id_graph follower_id', NULL, 56),
  (true, 3, 'replace', 'person_id_lookup', 0, NULL, NULL, NULL, 2, 'idunify_tmp_f8decf46256a_new_person_id_lookup id', NULL, 56),
  (true, 3, 'replace', 'person_id_result_key_stats', 0, NULL, NULL, NULL, 0, 'idunify_tmp_f8decf46256a_whole_person_id_result_key_stats', NULL, 56),
  (true, 3, 'baseline', '1a1248e9f00f2769f66b22b6f337f9e9', NULL, NULL, NULL, NULL, NULL, 'exact', 1735689600, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, -1, 1, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 0, 2, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 1, 1, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 2, 1, 4, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, -1, 1, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, 0, 2, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, 1, 1, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, 2, 1, 3, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 2, NULL, -1, 1, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 2, NULL, 0, 2, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 2, NULL, 1, 1, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 2, NULL, 2, 1, 2, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 0, 1, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 2, NULL, 0, 1, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, -1, 2, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 0, 4, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 1, 2, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 0, NULL, 2, 2, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, -1, 2, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, 0, 4, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, 1, 2, 1, NULL, NULL, 56),
  (true, 3, 'histogram', 'person_id', 1, NULL, 2, 2, 1, NULL, NULL, 56),
  (true, 3, 'run', 'ac5f675e844e', NULL, NULL, NULL, NULL, 1, '{"mode":"full","reason":"there is no earlier run","seconds":6.95,"ids":{"person_id":{"count":4,"key_values":8,"loops":1,"largest_group":2,"unsettled":[0]}},"tables":{"logins":{"rows":4,"new_rows":4,"rows_without_id":{"person_id":0}},"visits":{"rows":1,"new_rows":1,"rows_without_id":{"person_id":0}}}}', 1735689600, 56),
  (true, 3, 'run', 'f8decf46256a', NULL, NULL, NULL, NULL, 2, '{"mode":"incremental","reason":"the config''s ids and the source columns are those of the last run","seconds":9.521,"ids":{"person_id":{"count":5,"key_values":11,"loops":1,"largest_group":4,"unsettled":[0],"changed":{"merge":1}}},"tables":{"logins":{"rows":6,"new_rows":2,"rows_without_id":{"person_id":0}},"visits":{"rows":3,"new_rows":2,"rows_without_id":{"person_id":0}}}}', 1735689660, 56),
  (true, 3, 'rows added', 'enriched_visits', 0, NULL, 0, 0, 2, NULL, NULL, 56),
  (true, 3, 'rows before', 'enriched_visits', 0, NULL, 0, 0, 1, NULL, NULL, 56),
  (true, 3, 'day', NULL, 2, 0, NULL, NULL, 3, '2751094000222837282', NULL, 56),
  (true, 3, 'day', NULL, 1, 0, NULL, NULL, 6, '-7197307809499756635', NULL, 56),
  (true, 3, 'mark', NULL, 2, NULL, NULL, NULL, NULL, '70', NULL, 56),
  (true, 3, 'mark', NULL, 1, NULL, NULL, NULL, NULL, '50', NULL, 56)
) AS stored (is_row, "format_version", "kind", "name", "table_id", "utc_day", "key_type", "group_size", "amount", "detail", "time", "state_rows")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_commit IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_days AS
SELECT CAST("table_id" AS integer) AS "table_id", CAST("utc_day" AS bigint) AS "utc_day", CAST("is_new" AS integer) AS "is_new", CAST("row_count" AS bigint) AS "row_count", CAST("checksum" AS decimal(38,0)) AS "checksum", CAST("oldest" AS varchar) AS "oldest", CAST("newest" AS varchar) AS "newest"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 2, 0, 0, 1, -4548546734838568448, '10', '10'),
  (true, 2, 0, 1, 2, 7299640735061405696, '60', '70'),
  (true, 1, 0, 0, 4, -4879625380163254272, '10', '35'),
  (true, 1, 0, 1, 2, -2317682429336502784, '40', '50')
) AS stored (is_row, "table_id", "utc_day", "is_new", "row_count", "checksum", "oldest", "newest")
WHERE is_row;

CREATE TABLE {out}.idunify_tmp_f8decf46256a_days_read AS
SELECT CAST("table_id" AS integer) AS "table_id", CAST("utc_day" AS bigint) AS "utc_day", CAST("row_count" AS bigint) AS "row_count", CAST("checksum" AS decimal(38,0)) AS "checksum"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 1, 0, 2, -2317682429336502784),
  (true, 2, 0, 2, 7299640735061405696),
  (true, 2, 0, 1, -4548546734838568448),
  (true, 1, 0, 4, -4879625380163254272)
) AS stored (is_row, "table_id", "utc_day", "row_count", "checksum")
WHERE is_row;

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_enriched_logins_ AS
SELECT CAST("time" AS bigint) AS "time", CAST("email" AS varchar) AS "email", CAST("device" AS varchar) AS "device", CAST("person_id" AS varchar) AS "person_id"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 40, 'c', 'd1', 'lBe-5JQhqUEm'),
  (true, 50, 'f', 'd4', 'jxtGOqIIG8Em'),
  (true, 20, 'c', 'd2', 'lBe-5JQhqUEm'),
  (true, 10, 'b', 'd1', 'lBe-5JQhqUEm'),
  (true, 30, 'e', 'd3', 'lU3tiddD9Tkm'),
  (true, 35, 'g', 'd5', 'Zz7_d_VfRs4m')
) AS stored (is_row, "time", "email", "device", "person_id")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_enriched_logins_ IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_enriched_visits AS
SELECT CAST("time" AS bigint) AS "time", CAST("device" AS varchar) AS "device", CAST("person_id" AS varchar) AS "person_id"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 60, 'd3', 'lU3tiddD9Tkm'),
  (true, 70, 'd9', '55U-WPzraf7K')
) AS stored (is_row, "time", "device", "person_id")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_enriched_visits IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_people_ AS
SELECT CAST("person_id" AS varchar) AS "person_id", CAST("devices" AS varchar ARRAY) AS "devices", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 'Zz7_d_VfRs4m', ARRAY['d5'], 1735689600),
  (true, '55U-WPzraf7K', ARRAY[], 1735689660),
  (true, 'lBe-5JQhqUEm', ARRAY['d1', 'd2', 'd1'], 1735689660),
  (true, 'jxtGOqIIG8Em', ARRAY['d4'], 1735689660),
  (true, 'lU3tiddD9Tkm', ARRAY['d3'], 1735689660)
) AS stored (is_row, "person_id", "devices", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_people_ IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_changes AS
SELECT CAST("previous_id" AS varchar) AS "previous_id", CAST("new_id" AS varchar) AS "new_id", CAST("kind" AS varchar) AS "kind", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 'hEl68T1Iiukm', 'lBe-5JQhqUEm', 'merge', 1735689660)
) AS stored (is_row, "previous_id", "new_id", "kind", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_changes IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_graph AS
SELECT CAST("follower_id" AS varchar) AS "follower_id", CAST("follower_ns" AS integer) AS "follower_ns", CAST("leader_id" AS varchar) AS "leader_id", CAST("leader_ns" AS integer) AS "leader_ns", CAST("follower_first_seen_at" AS bigint) AS "follower_first_seen_at", CAST("follower_last_seen_at" AS bigint) AS "follower_last_seen_at", CAST("follower_source_table_ids" AS integer ARRAY) AS "follower_source_table_ids", CAST("follower_last_processed_at" AS bigint) AS "follower_last_processed_at", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'd3', 2, 'e', 1, 10, 60, ARRAY[1, 2], 1735689660, 1735689660),
  (true, 'd9', 2, 'd9', 2, 70, 70, ARRAY[2], 1735689660, 1735689660),
  (true, 'c', 1, 'b', 1, 20, 40, ARRAY[1], 1735689660, 1735689660),
  (true, 'd1', 2, 'b', 1, 10, 40, ARRAY[1], 1735689660, 1735689660),
  (true, 'e', 1, 'e', 1, 30, 30, ARRAY[1], 1735689600, 1735689660),
  (true, 'g', 1, 'g', 1, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'd5', 2, 'g', 1, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'f', 1, 'f', 1, 50, 50, ARRAY[1], 1735689660, 1735689660),
  (true, 'd4', 2, 'f', 1, 50, 50, ARRAY[1], 1735689660, 1735689660),
  (true, 'b', 1, 'b', 1, 10, 10, ARRAY[1], 1735689600, 1735689660),
  (true, 'd2', 2, 'b', 1, 20, 20, ARRAY[1], 1735689660, 1735689660)
) AS stored (is_row, "follower_id", "follower_ns", "leader_id", "leader_ns", "follower_first_seen_at", "follower_last_seen_at", "follower_source_table_ids", "follower_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_graph IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_lookup AS
SELECT CAST("canonical_id" AS varchar) AS "canonical_id", CAST("id" AS varchar) AS "id", CAST("id_key_type" AS integer) AS "id_key_type", CAST("canonical_id_first_seen_at" AS bigint) AS "canonical_id_first_seen_at", CAST("canonical_id_last_seen_at" AS bigint) AS "canonical_id_last_seen_at", CAST("id_first_seen_at" AS bigint) AS "id_first_seen_at", CAST("id_last_seen_at" AS bigint) AS "id_last_seen_at", CAST("id_source_table_ids" AS integer ARRAY) AS "id_source_table_ids", CAST("id_last_processed_at" AS bigint) AS "id_last_processed_at", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'lU3tiddD9Tkm', 'd3', 2, 10, 60, 10, 60, ARRAY[1, 2], 1735689660, 1735689660),
  (true, '55U-WPzraf7K', 'd9', 2, 70, 70, 70, 70, ARRAY[2], 1735689660, 1735689660),
  (true, 'lBe-5JQhqUEm', 'c', 1, 10, 40, 20, 40, ARRAY[1], 1735689660, 1735689660),
  (true, 'lBe-5JQhqUEm', 'd1', 2, 10, 40, 10, 40, ARRAY[1], 1735689660, 1735689660),
  (true, 'lU3tiddD9Tkm', 'e', 1, 10, 60, 30, 30, ARRAY[1], 1735689600, 1735689660),
  (true, 'Zz7_d_VfRs4m', 'g', 1, 35, 35, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'Zz7_d_VfRs4m', 'd5', 2, 35, 35, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'jxtGOqIIG8Em', 'f', 1, 50, 50, 50, 50, ARRAY[1], 1735689660, 1735689660),
  (true, 'jxtGOqIIG8Em', 'd4', 2, 50, 50, 50, 50, ARRAY[1], 1735689660, 1735689660),
  (true, 'lBe-5JQhqUEm', 'b', 1, 10, 40, 10, 10, ARRAY[1], 1735689600, 1735689660),
  (true, 'lBe-5JQhqUEm', 'd2', 2, 10, 40, 20, 20, ARRAY[1], 1735689660, 1735689660)
) AS stored (is_row, "canonical_id", "id", "id_key_type", "canonical_id_first_seen_at", "canonical_id_last_seen_at", "id_first_seen_at", "id_last_seen_at", "id_source_table_ids", "id_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_lookup IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_result_key_stats AS
SELECT CAST("from_table" AS varchar) AS "from_table", CAST("total_distinct" AS bigint) AS "total_distinct", CAST("distinct_with_email" AS bigint) AS "distinct_with_email", CAST("distinct_with_device" AS bigint) AS "distinct_with_device", CAST("histogram_email" AS varchar) AS "histogram_email", CAST("histogram_device" AS varchar) AS "histogram_device", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, '*', 5, 4, 5, '1:3,2:1', '1:4,2:1', 1735689660),
  (true, 'logins', 4, 4, 4, '1:3,2:1', '1:3,2:1', 1735689660),
  (true, 'visits', 2, 1, 2, '1:1', '1:2', 1735689660)
) AS stored (is_row, "from_table", "total_distinct", "distinct_with_email", "distinct_with_device", "histogram_email", "histogram_device", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_new_person_id_result_key_stats IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_person_id_histogram AS
SELECT CAST("table_id" AS integer) AS "table_id", CAST("key_type" AS integer) AS "key_type", CAST("group_size" AS bigint) AS "group_size", CAST("amount" AS bigint) AS "amount"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 0, -1, 1, 3),
  (true, 0, 0, 2, 3),
  (true, 0, 1, 1, 3),
  (true, 0, 2, 1, 4),
  (true, 1, -1, 1, 3),
  (true, 1, 0, 2, 3),
  (true, 1, 1, 1, 3),
  (true, 1, 2, 1, 3),
  (true, 2, -1, 1, 1),
  (true, 2, 0, 2, 1),
  (true, 2, 1, 1, 1),
  (true, 2, 2, 1, 2),
  (true, 0, 0, 1, 1),
  (true, 2, 0, 1, 1),
  (true, 0, -1, 2, 1),
  (true, 0, 0, 4, 1),
  (true, 0, 1, 2, 1),
  (true, 0, 2, 2, 1),
  (true, 1, -1, 2, 1),
  (true, 1, 0, 4, 1),
  (true, 1, 1, 2, 1),
  (true, 1, 2, 2, 1)
) AS stored (is_row, "table_id", "key_type", "group_size", "amount")
WHERE is_row;

CREATE TABLE {out}.idunify_tmp_f8decf46256a_whole_person_id_changes AS
SELECT CAST("previous_id" AS varchar) AS "previous_id", CAST("new_id" AS varchar) AS "new_id", CAST("kind" AS varchar) AS "kind", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 'hEl68T1Iiukm', 'lBe-5JQhqUEm', 'merge', 1735689660)
) AS stored (is_row, "previous_id", "new_id", "kind", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_whole_person_id_changes IS 'Built by idunify';

CREATE TABLE {out}.idunify_tmp_f8decf46256a_whole_person_id_result_key_stats AS
SELECT CAST("from_table" AS varchar) AS "from_table", CAST("total_distinct" AS bigint) AS "total_distinct", CAST("distinct_with_email" AS bigint) AS "distinct_with_email", CAST("distinct_with_device" AS bigint) AS "distinct_with_device", CAST("histogram_email" AS varchar) AS "histogram_email", CAST("histogram_device" AS varchar) AS "histogram_device", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, '*', 4, 4, 4, '1:4', '1:4', 1735689600),
  (true, 'logins', 4, 4, 4, '1:4', '1:4', 1735689600),
  (true, 'visits', 1, 1, 1, '1:1', '1:1', 1735689600),
  (true, '*', 5, 4, 5, '1:3,2:1', '1:4,2:1', 1735689660),
  (true, 'logins', 4, 4, 4, '1:3,2:1', '1:3,2:1', 1735689660),
  (true, 'visits', 2, 1, 2, '1:1', '1:2', 1735689660)
) AS stored (is_row, "from_table", "total_distinct", "distinct_with_email", "distinct_with_device", "histogram_email", "histogram_device", "time")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_tmp_f8decf46256a_whole_person_id_result_key_stats IS 'Built by idunify';

CREATE TABLE {out}.people AS
SELECT CAST("person_id" AS varchar) AS "person_id", CAST("devices" AS varchar ARRAY) AS "devices", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 'lU3tiddD9Tkm', ARRAY['d3'], 1735689600),
  (true, 'lBe-5JQhqUEm', ARRAY['d1'], 1735689600),
  (true, 'hEl68T1Iiukm', ARRAY['d2'], 1735689600),
  (true, 'Zz7_d_VfRs4m', ARRAY['d5'], 1735689600)
) AS stored (is_row, "person_id", "devices", "time")
WHERE is_row;
COMMENT ON TABLE {out}.people IS 'Built by idunify';

CREATE TABLE {out}.person_id_changes AS
SELECT CAST("previous_id" AS varchar) AS "previous_id", CAST("new_id" AS varchar) AS "new_id", CAST("kind" AS varchar) AS "kind", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL)
) AS stored (is_row, "previous_id", "new_id", "kind", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_changes IS 'Built by idunify';

CREATE TABLE {out}.person_id_graph AS
SELECT CAST("follower_id" AS varchar) AS "follower_id", CAST("follower_ns" AS integer) AS "follower_ns", CAST("leader_id" AS varchar) AS "leader_id", CAST("leader_ns" AS integer) AS "leader_ns", CAST("follower_first_seen_at" AS bigint) AS "follower_first_seen_at", CAST("follower_last_seen_at" AS bigint) AS "follower_last_seen_at", CAST("follower_source_table_ids" AS integer ARRAY) AS "follower_source_table_ids", CAST("follower_last_processed_at" AS bigint) AS "follower_last_processed_at", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'd3', 2, 'e', 1, 10, 30, ARRAY[1, 2], 1735689600, 1735689600),
  (true, 'd1', 2, 'b', 1, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'c', 1, 'c', 1, 20, 20, ARRAY[1], 1735689600, 1735689600),
  (true, 'e', 1, 'e', 1, 30, 30, ARRAY[1], 1735689600, 1735689600),
  (true, 'g', 1, 'g', 1, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'd5', 2, 'g', 1, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'b', 1, 'b', 1, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'd2', 2, 'c', 1, 20, 20, ARRAY[1], 1735689600, 1735689600)
) AS stored (is_row, "follower_id", "follower_ns", "leader_id", "leader_ns", "follower_first_seen_at", "follower_last_seen_at", "follower_source_table_ids", "follower_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_graph IS 'Built by idunify';

CREATE TABLE {out}.person_id_keys AS
SELECT CAST("key_type" AS integer) AS "key_type", CAST("key_name" AS varchar) AS "key_name", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 1, 'email', 1735689600),
  (true, 2, 'device', 1735689600)
) AS stored (is_row, "key_type", "key_name", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_keys IS 'Built by idunify';

CREATE TABLE {out}.person_id_lookup AS
SELECT CAST("canonical_id" AS varchar) AS "canonical_id", CAST("id" AS varchar) AS "id", CAST("id_key_type" AS integer) AS "id_key_type", CAST("canonical_id_first_seen_at" AS bigint) AS "canonical_id_first_seen_at", CAST("canonical_id_last_seen_at" AS bigint) AS "canonical_id_last_seen_at", CAST("id_first_seen_at" AS bigint) AS "id_first_seen_at", CAST("id_last_seen_at" AS bigint) AS "id_last_seen_at", CAST("id_source_table_ids" AS integer ARRAY) AS "id_source_table_ids", CAST("id_last_processed_at" AS bigint) AS "id_last_processed_at", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'lBe-5JQhqUEm', 'b', 1, 10, 10, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'hEl68T1Iiukm', 'd2', 2, 20, 20, 20, 20, ARRAY[1], 1735689600, 1735689600),
  (true, 'lU3tiddD9Tkm', 'd3', 2, 10, 30, 10, 30, ARRAY[1, 2], 1735689600, 1735689600),
  (true, 'lBe-5JQhqUEm', 'd1', 2, 10, 10, 10, 10, ARRAY[1], 1735689600, 1735689600),
  (true, 'hEl68T1Iiukm', 'c', 1, 20, 20, 20, 20, ARRAY[1], 1735689600, 1735689600),
  (true, 'lU3tiddD9Tkm', 'e', 1, 10, 30, 30, 30, ARRAY[1], 1735689600, 1735689600),
  (true, 'Zz7_d_VfRs4m', 'g', 1, 35, 35, 35, 35, ARRAY[1], 1735689600, 1735689600),
  (true, 'Zz7_d_VfRs4m', 'd5', 2, 35, 35, 35, 35, ARRAY[1], 1735689600, 1735689600)
) AS stored (is_row, "canonical_id", "id", "id_key_type", "canonical_id_first_seen_at", "canonical_id_last_seen_at", "id_first_seen_at", "id_last_seen_at", "id_source_table_ids", "id_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_lookup IS 'Built by idunify';

CREATE TABLE {out}.person_id_result_key_stats AS
SELECT CAST("from_table" AS varchar) AS "from_table", CAST("total_distinct" AS bigint) AS "total_distinct", CAST("distinct_with_email" AS bigint) AS "distinct_with_email", CAST("distinct_with_device" AS bigint) AS "distinct_with_device", CAST("histogram_email" AS varchar) AS "histogram_email", CAST("histogram_device" AS varchar) AS "histogram_device", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, '*', 4, 4, 4, '1:4', '1:4', 1735689600),
  (true, 'logins', 4, 4, 4, '1:4', '1:4', 1735689600),
  (true, 'visits', 1, 1, 1, '1:1', '1:1', 1735689600)
) AS stored (is_row, "from_table", "total_distinct", "distinct_with_email", "distinct_with_device", "histogram_email", "histogram_device", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_result_key_stats IS 'Built by idunify';

CREATE TABLE {out}.person_id_source_key_stats AS
SELECT CAST("from_table" AS varchar) AS "from_table", CAST("total_distinct" AS bigint) AS "total_distinct", CAST("distinct_email" AS bigint) AS "distinct_email", CAST("distinct_device" AS bigint) AS "distinct_device", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL),
  (true, '*', 5, 4, 4, 1735689600),
  (true, 'logins', 5, 4, 4, 1735689600),
  (true, 'visits', 2, 0, 1, 1735689600)
) AS stored (is_row, "from_table", "total_distinct", "distinct_email", "distinct_device", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_source_key_stats IS 'Built by idunify';

CREATE TABLE {out}.person_id_tables AS
SELECT CAST("table_id" AS integer) AS "table_id", CAST("table_name" AS varchar) AS "table_name", CAST("time" AS bigint) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 1, 'logins', 1735689600),
  (true, 2, 'visits', 1735689600)
) AS stored (is_row, "table_id", "table_name", "time")
WHERE is_row;
COMMENT ON TABLE {out}.person_id_tables IS 'Built by idunify';
