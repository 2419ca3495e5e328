-- Format 1.
CREATE SCHEMA {out};

CREATE TABLE {out}.enriched_logins("time" BIGINT, email VARCHAR, device VARCHAR, person_id VARCHAR);
COMMENT ON TABLE {out}.enriched_logins IS 'Built by idunify';
INSERT INTO {out}.enriched_logins VALUES
  ('10', 'b', 'd1', 'lBe-5JQhqUEm'),
  ('20', 'c', 'd2', 'hEl68T1Iiukm'),
  ('30', 'e', 'd3', 'lU3tiddD9Tkm'),
  ('35', 'g', 'd5', 'Zz7_d_VfRs4m');

CREATE TABLE {out}.enriched_visits("time" BIGINT, device VARCHAR, person_id VARCHAR);
COMMENT ON TABLE {out}.enriched_visits IS 'Built by idunify';
INSERT INTO {out}.enriched_visits VALUES
  ('10', 'd3', 'lU3tiddD9Tkm');

CREATE TABLE {out}.idunify_state(format_version INTEGER, kind VARCHAR, "name" VARCHAR, table_id INTEGER, utc_day BIGINT, key_type INTEGER, group_size BIGINT, amount BIGINT, detail VARCHAR, "time" BIGINT, state_rows BIGINT);
COMMENT ON TABLE {out}.idunify_state IS 'Built by idunify';
INSERT INTO {out}.idunify_state VALUES
  ('1', 'baseline', '869bdc55e17b4d31516a58dd6f26d803', NULL, NULL, NULL, NULL, NULL, 'exact', '1735689600', '28'),
  ('1', 'columns', '', '1', NULL, NULL, NULL, '0', 'ba8f4d0dd36c615415a16a3068abb3be93be4962ade4066bbec7f5144f32777c', NULL, '28'),
  ('1', 'columns', '', '2', NULL, NULL, NULL, '0', 'f102618ffac448239fafa0486cac3c8844133f8c4c6ab34d0d822286b545d9b2', NULL, '28'),
  ('1', 'day', NULL, '1', '0', NULL, NULL, '4', NULL, NULL, '28'),
  ('1', 'day', NULL, '2', '0', NULL, NULL, '1', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '0', NULL, '0', '2', '4', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '0', NULL, '1', '1', '4', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '0', NULL, '2', '1', '4', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '1', NULL, '0', '2', '4', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '1', NULL, '1', '1', '4', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '1', NULL, '2', '1', '4', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '2', NULL, '0', '2', '1', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '2', NULL, '1', '1', '1', NULL, NULL, '28'),
  ('1', 'histogram', 'person_id', '2', NULL, '2', '1', '1', NULL, NULL, '28'),
  ('1', 'mark', NULL, '1', NULL, NULL, NULL, NULL, '35', NULL, '28'),
  ('1', 'mark', NULL, '2', NULL, NULL, NULL, NULL, '10', NULL, '28'),
  ('1', 'master', 'people', '0', NULL, NULL, NULL, '0', '=', NULL, '28'),
  ('1', 'output', 'enriched_logins', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'enriched_visits', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'people', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_changes', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_graph', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_keys', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_lookup', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_result_key_stats', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_source_key_stats', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'output', 'person_id_tables', '0', NULL, NULL, NULL, '0', '', NULL, '28'),
  ('1', 'run', '634d3d9c149c', NULL, NULL, NULL, NULL, '1', '{"mode":"full","reason":"there is no earlier run","seconds":0.216,"ids":{"person_id":{"count":4,"key_values":8,"loops":1,"largest_group":2,"unsettled":[0]}}}', '1735689600', '28');

CREATE TABLE {out}.people(person_id VARCHAR, devices VARCHAR[], "time" BIGINT);
COMMENT ON TABLE {out}.people IS 'Built by idunify';
INSERT INTO {out}.people VALUES
  ('Zz7_d_VfRs4m', '[d5]', '1735689600'),
  ('hEl68T1Iiukm', '[d2]', '1735689600'),
  ('lBe-5JQhqUEm', '[d1]', '1735689600'),
  ('lU3tiddD9Tkm', '[d3]', '1735689600');

CREATE TABLE {out}.person_id_changes(previous_id VARCHAR, new_id VARCHAR, kind VARCHAR, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_changes IS 'Built by idunify';

CREATE TABLE {out}.person_id_graph(follower_id VARCHAR, follower_ns INTEGER, leader_id VARCHAR, leader_ns INTEGER, follower_first_seen_at BIGINT, follower_last_seen_at BIGINT, follower_source_table_ids INTEGER[], follower_last_processed_at BIGINT, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_graph IS 'Built by idunify';
INSERT INTO {out}.person_id_graph VALUES
  ('b', '1', 'b', '1', '10', '10', '[1]', '1735689600', '1735689600'),
  ('c', '1', 'c', '1', '20', '20', '[1]', '1735689600', '1735689600'),
  ('d1', '2', 'b', '1', '10', '10', '[1]', '1735689600', '1735689600'),
  ('d2', '2', 'c', '1', '20', '20', '[1]', '1735689600', '1735689600'),
  ('d3', '2', 'e', '1', '10', '30', '[1, 2]', '1735689600', '1735689600'),
  ('d5', '2', 'g', '1', '35', '35', '[1]', '1735689600', '1735689600'),
  ('e', '1', 'e', '1', '30', '30', '[1]', '1735689600', '1735689600'),
  ('g', '1', 'g', '1', '35', '35', '[1]', '1735689600', '1735689600');

CREATE TABLE {out}.person_id_keys(key_type INTEGER, key_name VARCHAR, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_keys IS 'Built by idunify';
INSERT INTO {out}.person_id_keys VALUES
  ('1', 'email', '1735689600'),
  ('2', 'device', '1735689600');

CREATE TABLE {out}.person_id_lookup(canonical_id VARCHAR, id VARCHAR, id_key_type INTEGER, canonical_id_first_seen_at BIGINT, canonical_id_last_seen_at BIGINT, id_first_seen_at BIGINT, id_last_seen_at BIGINT, id_source_table_ids INTEGER[], id_last_processed_at BIGINT, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_lookup IS 'Built by idunify';
INSERT INTO {out}.person_id_lookup VALUES
  ('Zz7_d_VfRs4m', 'd5', '2', '35', '35', '35', '35', '[1]', '1735689600', '1735689600'),
  ('Zz7_d_VfRs4m', 'g', '1', '35', '35', '35', '35', '[1]', '1735689600', '1735689600'),
  ('hEl68T1Iiukm', 'c', '1', '20', '20', '20', '20', '[1]', '1735689600', '1735689600'),
  ('hEl68T1Iiukm', 'd2', '2', '20', '20', '20', '20', '[1]', '1735689600', '1735689600'),
  ('lBe-5JQhqUEm', 'b', '1', '10', '10', '10', '10', '[1]', '1735689600', '1735689600'),
  ('lBe-5JQhqUEm', 'd1', '2', '10', '10', '10', '10', '[1]', '1735689600', '1735689600'),
  ('lU3tiddD9Tkm', 'd3', '2', '10', '30', '10', '30', '[1, 2]', '1735689600', '1735689600'),
  ('lU3tiddD9Tkm', 'e', '1', '10', '30', '30', '30', '[1]', '1735689600', '1735689600');

CREATE TABLE {out}.person_id_result_key_stats(from_table VARCHAR, total_distinct BIGINT, distinct_with_email BIGINT, distinct_with_device BIGINT, histogram_email VARCHAR, histogram_device VARCHAR, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_result_key_stats IS 'Built by idunify';
INSERT INTO {out}.person_id_result_key_stats VALUES
  ('*', '4', '4', '4', '1:4', '1:4', '1735689600'),
  ('logins', '4', '4', '4', '1:4', '1:4', '1735689600'),
  ('visits', '1', '1', '1', '1:1', '1:1', '1735689600');

CREATE TABLE {out}.person_id_source_key_stats(from_table VARCHAR, total_distinct BIGINT, distinct_email BIGINT, distinct_device BIGINT, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_source_key_stats IS 'Built by idunify';
INSERT INTO {out}.person_id_source_key_stats VALUES
  ('*', '5', '4', '4', '1735689600'),
  ('logins', '5', '4', '4', '1735689600'),
  ('visits', '2', '0', '1', '1735689600');

CREATE TABLE {out}.person_id_tables(table_id INTEGER, table_name VARCHAR, "time" BIGINT);
COMMENT ON TABLE {out}.person_id_tables IS 'Built by idunify';
INSERT INTO {out}.person_id_tables VALUES
  ('1', 'logins', '1735689600'),
  ('2', 'visits', '1735689600');
