CREATE SCHEMA {out};

CREATE TABLE {out}.enriched_club_visits AS
SELECT CAST("time" AS BIGINT) AS "time", CAST("email" AS VARCHAR) AS "email", CAST("card" AS VARCHAR) AS "card", CAST("court" AS VARCHAR) AS "court", CAST("member_id" AS VARCHAR) AS "member_id"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL),
  (true, 3, 'cy@x', 'c3', 'north', 'KtRoo2BvhpOx'),
  (true, 5, 'guest0@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest1@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest2@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest3@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest4@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest5@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest6@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest7@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest8@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest9@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest10@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest11@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest12@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest13@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest14@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest15@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest16@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest17@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest18@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest19@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest20@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest21@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest22@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest23@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest24@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest25@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest26@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest27@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest28@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest29@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest30@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest31@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest32@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest33@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest34@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest35@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest36@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest37@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest38@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 5, 'guest39@x', 'front desk', 'east', 'Rmi-HRzPL8Sx'),
  (true, 1735700000, 'di@x', 'c3', 'north', 'KtRoo2BvhpOx'),
  (true, 1735700000, 'bob@x', 'c5', 'west', 'lQ5A_uKS0y6x'),
  (true, 4, 'di@x', 'c4', 'south', 'KtRoo2BvhpOx')
) AS stored (is_row, "time", "email", "card", "court", "member_id")
WHERE is_row;
COMMENT ON TABLE {out}.enriched_club_visits IS 'Built by idunify';

CREATE TABLE {out}.idunify_forgotten AS
SELECT CAST("key_name" AS VARCHAR) AS "key_name", CAST("steps" AS VARCHAR) AS "steps", CAST("kind" AS VARCHAR) AS "kind", CAST("salt" AS VARCHAR) AS "salt", CAST("value_hash" AS VARCHAR) AS "value_hash", CAST("absent_until" AS BIGINT) AS "absent_until"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'card', '[[[]]]', 'forgotten', 'ZP6AZIDJYLYGE4PZGXZCXGV7T5', '11212047567b146936ec952faaf3f589f36ac321e3cb4f3393be1841d09c24fe', 1735689601),
  (true, 'card', '[[[]]]', 'forgotten', 'ZP6AZIDJYLYGE4PZGXZCXGV7T5', '3b18196e849aa6e034f21c80de1e3686538fe3c174b2a5d4189fb8c2f8a85724', 1735689601),
  (true, 'email', '[[[{"name":"lower"}]]]', 'forgotten', 'ZP6AZIDJYLYGE4PZGXZCXGV7T5', '61f5863fd153440474d53cec67ccf36ba1e9ec91ea0e5a64d67471b8e3398360', 1735689601),
  (true, 'email', '[[[{"name":"lower"}]]]', 'lifted', 'ZP6AZIDJYLYGE4PZGXZCXGV7T5', 'a74a20c367925bdfbd011901814ff051e28a92c24ed9b88ee8ec5ae5ef2bbac6', 1735689601)
) AS stored (is_row, "key_name", "steps", "kind", "salt", "value_hash", "absent_until")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_forgotten IS 'Built by idunify';

CREATE TABLE {out}.idunify_state AS
SELECT CAST("format_version" AS INTEGER) AS "format_version", CAST("kind" AS VARCHAR) AS "kind", CAST("name" AS VARCHAR) AS "name", CAST("table_id" AS INTEGER) AS "table_id", CAST("utc_day" AS BIGINT) AS "utc_day", CAST("key_type" AS INTEGER) AS "key_type", CAST("group_size" AS BIGINT) AS "group_size", CAST("amount" AS BIGINT) AS "amount", CAST("detail" AS VARCHAR) AS "detail", CAST("time" AS BIGINT) AS "time", CAST("state_rows" AS BIGINT) AS "state_rows"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 3, 'source rows', 'club_visits', 0, NULL, NULL, NULL, 46, '', NULL, 50),
  (true, 3, 'group values', 'member_id', 0, NULL, NULL, NULL, 41, '', NULL, 50),
  (true, 3, 'group contacts', 'member_id', 0, NULL, NULL, NULL, 40, '', NULL, 50),
  (true, 3, 'id', 'member_id', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'master', 'members', 0, NULL, NULL, NULL, 0, '06258fd2c3e309388b4aa350de2a6241=', NULL, 50),
  (true, 3, 'source', 'club_visits', 1, NULL, NULL, NULL, 0, 'shop.club_visits', NULL, 50),
  (true, 3, 'columns', '', 1, NULL, NULL, NULL, 0, '54a151c084325d8b7828327f1f88ef47b843c22cc61c8ad24b494ab96a7de312', NULL, 50),
  (true, 3, 'output', 'enriched_club_visits', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_changes', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_graph', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_ids', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_keys', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_lookup', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_result_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_source_key_stats', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'member_id_tables', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'members', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'output', 'members_removed', 0, NULL, NULL, NULL, 0, '', NULL, 50),
  (true, 3, 'baseline', 'ead5429ff0f32b3a1f16eeaf643baa08', NULL, NULL, NULL, NULL, NULL, 'exact', 1735689602, 50),
  (true, 3, 'run', '8b2c9683908f', NULL, NULL, NULL, NULL, 4, '{"mode":"incremental","reason":"the config''s ids and the source columns are those of the last run","seconds":0.486,"ids":{"member_id":{"count":3,"key_values":47,"loops":1,"largest_group":41,"unsettled":[0],"changed":{"merge":1}}},"tables":{"club_visits":{"rows":44,"new_rows":2,"rows_without_id":{"member_id":0}}}}', 1735689603, 50),
  (true, 3, 'run', 'f6055955801b', NULL, NULL, NULL, NULL, 3, '{"mode":"full","reason":"later rows of a forgotten value count again","seconds":0.416,"ids":{"member_id":{"count":3,"key_values":45,"loops":1,"largest_group":41,"unsettled":[0]}},"tables":{"club_visits":{"rows":42,"new_rows":0,"rows_without_id":{"member_id":0}}}}', 1735689602, 50),
  (true, 3, 'run', 'a313262014de', NULL, NULL, NULL, NULL, 2, '{"mode":"forget","reason":"the config''s ids and the source columns are those of the last run","seconds":0.894,"ids":{"member_id":{"count":3,"key_values":45,"loops":1,"largest_group":41,"unsettled":[0],"changed":{"removed":2}}},"tables":{"club_visits":{"rows":42,"new_rows":0,"rows_without_id":{"member_id":0}}}}', 1735689601, 50),
  (true, 3, 'run', '898ca625dda3', NULL, NULL, NULL, NULL, 1, '{"mode":"full","reason":"there is no earlier run","seconds":0.301,"ids":{"member_id":{"count":5,"key_values":49,"loops":1,"largest_group":41,"unsettled":[0]}},"tables":{"club_visits":{"rows":44,"new_rows":44,"rows_without_id":{"member_id":0}}}}', 1735689600, 50),
  (true, 3, 'mark', NULL, 1, NULL, NULL, NULL, NULL, '1735700000', NULL, 50),
  (true, 3, 'day', NULL, 1, 0, NULL, NULL, 44, '365698772804778603422', NULL, 50),
  (true, 3, 'day', NULL, 1, 20089, NULL, NULL, 2, '28647456691264025516', NULL, 50),
  (true, 3, 'stamp', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1735689603, 50),
  (true, 3, 'forgotten', NULL, NULL, NULL, NULL, NULL, 4, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 0, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 0, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 1, 1, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 1, 40, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, -1, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, -1, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 1, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 2, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 2, 2, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, -1, 1, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, -1, 40, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, -1, 1, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, -1, 40, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 0, 41, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 0, 41, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 1, 1, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 1, 40, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 2, 1, 2, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 2, 1, 2, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 0, 4, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 0, NULL, 0, 4, 1, NULL, NULL, 50),
  (true, 3, 'histogram', 'member_id', 1, NULL, 1, 2, 1, NULL, NULL, 50)
) AS stored (is_row, "format_version", "kind", "name", "table_id", "utc_day", "key_type", "group_size", "amount", "detail", "time", "state_rows")
WHERE is_row;
COMMENT ON TABLE {out}.idunify_state IS 'Built by idunify';

CREATE TABLE {out}.member_id_changes AS
SELECT CAST("previous_id" AS VARCHAR) AS "previous_id", CAST("new_id" AS VARCHAR) AS "new_id", CAST("kind" AS VARCHAR) AS "kind", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 'PcIBJyhuD3ix', 'KtRoo2BvhpOx', 'merge', 1735689603)
) AS stored (is_row, "previous_id", "new_id", "kind", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_changes IS 'Built by idunify';

CREATE TABLE {out}.member_id_graph AS
SELECT CAST("follower_id" AS VARCHAR) AS "follower_id", CAST("follower_ns" AS INTEGER) AS "follower_ns", CAST("leader_id" AS VARCHAR) AS "leader_id", CAST("leader_ns" AS INTEGER) AS "leader_ns", CAST("follower_first_seen_at" AS BIGINT) AS "follower_first_seen_at", CAST("follower_last_seen_at" AS BIGINT) AS "follower_last_seen_at", CAST("follower_source_table_ids" AS INTEGER ARRAY) AS "follower_source_table_ids", CAST("follower_last_processed_at" AS BIGINT) AS "follower_last_processed_at", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'guest0@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'front desk', 2, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest8@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest10@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest11@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest14@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest15@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest27@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest31@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest35@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest39@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest1@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest3@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest5@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest6@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest7@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest18@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest19@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest22@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest23@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest26@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest30@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest34@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest38@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest2@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest12@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest13@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest17@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest25@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest32@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest33@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest36@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest4@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest9@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest16@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest20@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest21@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest24@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest28@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest29@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'guest37@x', 1, 'guest0@x', 1, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'c5', 2, 'bob@x', 1, 1735700000, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'di@x', 1, 'cy@x', 1, 4, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'c3', 2, 'cy@x', 1, 3, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'c4', 2, 'cy@x', 1, 4, 4, ARRAY[1], 1735689603, 1735689603),
  (true, 'bob@x', 1, 'bob@x', 1, 1735700000, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'cy@x', 1, 'cy@x', 1, 3, 3, ARRAY[1], 1735689602, 1735689603)
) AS stored (is_row, "follower_id", "follower_ns", "leader_id", "leader_ns", "follower_first_seen_at", "follower_last_seen_at", "follower_source_table_ids", "follower_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_graph IS 'Built by idunify';

CREATE TABLE {out}.member_id_ids AS
SELECT CAST("id" AS VARCHAR) AS "id", CAST("current_id" AS VARCHAR) AS "current_id", CAST("issued_at" AS BIGINT) AS "issued_at", CAST("keeper_key" AS VARCHAR) AS "keeper_key", CAST("keeper" AS VARCHAR) AS "keeper", CAST("absent_since" AS BIGINT) AS "absent_since", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'Rmi-HRzPL8Sx', 'Rmi-HRzPL8Sx', 1735689600, 'email', 'guest0@x', NULL, 1735689602),
  (true, 'lQ5A_uKS0y6x', 'lQ5A_uKS0y6x', 1735689603, 'email', 'bob@x', NULL, 1735689603),
  (true, 'PcIBJyhuD3ix', 'KtRoo2BvhpOx', 1735689600, 'email', 'di@x', NULL, 1735689603),
  (true, 'KtRoo2BvhpOx', 'KtRoo2BvhpOx', 1735689600, 'email', 'cy@x', NULL, 1735689603)
) AS stored (is_row, "id", "current_id", "issued_at", "keeper_key", "keeper", "absent_since", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_ids IS 'Built by idunify';

CREATE TABLE {out}.member_id_keys AS
SELECT CAST("key_type" AS INTEGER) AS "key_type", CAST("key_name" AS VARCHAR) AS "key_name", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 1, 'email', 1735689602),
  (true, 2, 'card', 1735689602)
) AS stored (is_row, "key_type", "key_name", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_keys IS 'Built by idunify';

CREATE TABLE {out}.member_id_lookup AS
SELECT CAST("canonical_id" AS VARCHAR) AS "canonical_id", CAST("id" AS VARCHAR) AS "id", CAST("id_key_type" AS INTEGER) AS "id_key_type", CAST("canonical_id_first_seen_at" AS BIGINT) AS "canonical_id_first_seen_at", CAST("canonical_id_last_seen_at" AS BIGINT) AS "canonical_id_last_seen_at", CAST("id_first_seen_at" AS BIGINT) AS "id_first_seen_at", CAST("id_last_seen_at" AS BIGINT) AS "id_last_seen_at", CAST("id_source_table_ids" AS INTEGER ARRAY) AS "id_source_table_ids", CAST("id_last_processed_at" AS BIGINT) AS "id_last_processed_at", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'Rmi-HRzPL8Sx', 'guest0@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'front desk', 2, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest8@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest10@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest11@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest14@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest15@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest27@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest31@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest35@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest39@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest1@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest3@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest5@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest6@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest7@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest18@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest19@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest22@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest23@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest26@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest30@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest34@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest38@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest2@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest12@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest13@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest17@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest25@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest32@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest33@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest36@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest4@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest9@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest16@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest20@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest21@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest24@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest28@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest29@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'Rmi-HRzPL8Sx', 'guest37@x', 1, 5, 5, 5, 5, ARRAY[1], 1735689602, 1735689602),
  (true, 'lQ5A_uKS0y6x', 'c5', 2, 1735700000, 1735700000, 1735700000, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'KtRoo2BvhpOx', 'di@x', 1, 3, 1735700000, 4, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'KtRoo2BvhpOx', 'c3', 2, 3, 1735700000, 3, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'KtRoo2BvhpOx', 'c4', 2, 3, 1735700000, 4, 4, ARRAY[1], 1735689603, 1735689603),
  (true, 'lQ5A_uKS0y6x', 'bob@x', 1, 1735700000, 1735700000, 1735700000, 1735700000, ARRAY[1], 1735689603, 1735689603),
  (true, 'KtRoo2BvhpOx', 'cy@x', 1, 3, 1735700000, 3, 3, ARRAY[1], 1735689602, 1735689603)
) AS stored (is_row, "canonical_id", "id", "id_key_type", "canonical_id_first_seen_at", "canonical_id_last_seen_at", "id_first_seen_at", "id_last_seen_at", "id_source_table_ids", "id_last_processed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_lookup IS 'Built by idunify';

CREATE TABLE {out}.member_id_result_key_stats AS
SELECT CAST("from_table" AS VARCHAR) AS "from_table", CAST("total_distinct" AS BIGINT) AS "total_distinct", CAST("distinct_with_email" AS BIGINT) AS "distinct_with_email", CAST("distinct_with_card" AS BIGINT) AS "distinct_with_card", CAST("histogram_email" AS VARCHAR) AS "histogram_email", CAST("histogram_card" AS VARCHAR) AS "histogram_card", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
  (true, 'club_visits', 5, 5, 5, '1:4,40:1', '1:5', 1735689600),
  (true, '*', 5, 5, 5, '1:4,40:1', '1:5', 1735689600),
  (true, 'club_visits', 3, 3, 3, '1:2,40:1', '1:3', 1735689601),
  (true, '*', 3, 3, 3, '1:2,40:1', '1:3', 1735689601),
  (true, 'club_visits', 3, 3, 3, '1:2,40:1', '1:3', 1735689602),
  (true, '*', 3, 3, 3, '1:2,40:1', '1:3', 1735689602),
  (true, '*', 3, 3, 3, '1:1,2:1,40:1', '1:2,2:1', 1735689603),
  (true, 'club_visits', 3, 3, 3, '1:1,2:1,40:1', '1:2,2:1', 1735689603)
) AS stored (is_row, "from_table", "total_distinct", "distinct_with_email", "distinct_with_card", "histogram_email", "histogram_card", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_result_key_stats IS 'Built by idunify';

CREATE TABLE {out}.member_id_source_key_stats AS
SELECT CAST("from_table" AS VARCHAR) AS "from_table", CAST("total_distinct" AS BIGINT) AS "total_distinct", CAST("distinct_email" AS BIGINT) AS "distinct_email", CAST("distinct_card" AS BIGINT) AS "distinct_card", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL, NULL),
  (true, 'club_visits', 44, 44, 5, 1735689600),
  (true, '*', 44, 44, 5, 1735689600),
  (true, 'club_visits', 42, 42, 3, 1735689602),
  (true, '*', 42, 42, 3, 1735689602)
) AS stored (is_row, "from_table", "total_distinct", "distinct_email", "distinct_card", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_source_key_stats IS 'Built by idunify';

CREATE TABLE {out}.member_id_tables AS
SELECT CAST("table_id" AS INTEGER) AS "table_id", CAST("table_name" AS VARCHAR) AS "table_name", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 1, 'club_visits', 1735689602)
) AS stored (is_row, "table_id", "table_name", "time")
WHERE is_row;
COMMENT ON TABLE {out}.member_id_tables IS 'Built by idunify';

CREATE TABLE {out}.members AS
SELECT CAST("member_id" AS VARCHAR) AS "member_id", CAST("court" AS VARCHAR) AS "court", CAST("changed_at" AS BIGINT) AS "changed_at", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL, NULL),
  (true, 'Rmi-HRzPL8Sx', 'east', 1735689600, 1735689602),
  (true, 'lQ5A_uKS0y6x', 'west', 1735689603, 1735689603),
  (true, 'KtRoo2BvhpOx', 'north', 1735689600, 1735689603)
) AS stored (is_row, "member_id", "court", "changed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.members IS 'Built by idunify';

CREATE TABLE {out}.members_removed AS
SELECT CAST("member_id" AS VARCHAR) AS "member_id", CAST("removed_at" AS BIGINT) AS "removed_at", CAST("time" AS BIGINT) AS "time"
FROM (VALUES
  (false, NULL, NULL, NULL),
  (true, 'Ze0as6iK49-x', 1735689601, 1735689603),
  (true, 'PcIBJyhuD3ix', 1735689603, 1735689603)
) AS stored (is_row, "member_id", "removed_at", "time")
WHERE is_row;
COMMENT ON TABLE {out}.members_removed IS 'Built by idunify';
