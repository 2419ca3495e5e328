-- ==== person_id.canonicalize ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_moves;

-- The values with one label are one group, which elects its leader.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_moves AS
SELECT
  key_values.follower,
  first_value(key_values.follower) OVER (
    PARTITION BY coalesce(nearest.label, first_label)
    ORDER BY key_values.follower
  ) AS leader,
  is_contested OR pinned_as IS NOT NULL AS is_alone
FROM cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups AS key_values
LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_2 AS nearest ON nearest.follower = key_values.follower;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_graph;

-- Each key value with the leader of its group.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_graph
COMMENT 'Built by idunify'
WITH (bucketed_by = ARRAY['follower_id'], bucket_count = 64) AS
WITH
-- A value's leader is its anchor, or the value that the loops joined that to.
members AS (
  SELECT key_values.*, coalesce(roots.leader, anchor) AS leader
  FROM cdp_unification_shop.idunify_tmp_script_person_id_key_values AS key_values
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_loop_2 AS roots ON roots.follower = key_values.anchor
),
members_after_pins AS (
  SELECT members.follower, coalesce(moves.leader, members.leader) AS leader, first_seen_at, last_seen_at, seen_in_tables
  FROM members AS members
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_moves AS moves ON moves.follower = members.follower
)
SELECT
  substr(members.follower, 3) AS follower_id,
  CAST(substr(members.follower, 1, 2) AS INTEGER) AS follower_ns,
  substr(members.leader, 3) AS leader_id,
  CAST(substr(members.leader, 1, 2) AS INTEGER) AS leader_ns,
  first_seen_at AS follower_first_seen_at,
  last_seen_at AS follower_last_seen_at,
  filter(ARRAY[1, 2, 3], n -> bitwise_and(seen_in_tables, bitwise_left_shift(BIGINT '1', n - 1)) <> 0) AS follower_source_table_ids,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS follower_last_processed_at,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM members_after_pins AS members;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_groups;

-- One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_groups AS
WITH
totals AS (
  SELECT
    leader_id,
    leader_ns,
    CASE leader_ns
      WHEN 1 THEN 'dff29bdd9e45e957c6'
      WHEN 2 THEN 'aa3456f29418f00b26'
      WHEN 3 THEN 'f53585b309722b7a5d'
    END AS mask,
    min(follower_first_seen_at) AS first_seen_at,
    max(follower_last_seen_at) AS last_seen_at,
    bitwise_or_agg(reduce(
      transform(follower_source_table_ids, n -> bitwise_left_shift(BIGINT '1', n - 1)),
      BIGINT '0', (total, part) -> total + part, total -> total
    )) AS seen_in_tables,
    count(CASE WHEN follower_ns = 1 THEN 1 END) AS member_no_count,
    count(CASE WHEN follower_ns = 2 THEN 1 END) AS email_count,
    count(CASE WHEN follower_ns = 3 THEN 1 END) AS cookie_count
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_graph
  GROUP BY leader_id, leader_ns
)
SELECT
  to_base64url(to_big_endian_64(bitwise_xor(
    from_big_endian_64(substr(sha256(to_utf8(leader_id)), 1, 8)),
    from_big_endian_64(from_hex(substr(mask, 1, 16)))
  )) || from_hex(substr(mask, 17))) AS group_id,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  seen_in_tables, member_no_count, email_count, cookie_count
FROM totals;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_ids
COMMENT 'Built by idunify' AS
SELECT CAST(NULL AS VARCHAR) AS id, CAST(NULL AS VARCHAR) AS current_id, CAST(NULL AS BIGINT) AS issued_at,
  CAST(NULL AS VARCHAR) AS keeper_key, CAST(NULL AS VARCHAR) AS keeper, CAST(NULL AS BIGINT) AS absent_since, CAST(NULL AS BIGINT) AS "time"
WHERE false;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_issued_ids;

-- The ids that earlier runs issued.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_issued_ids AS
SELECT * FROM cdp_unification_shop.person_id_ids;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_graph
COMMENT 'Built by idunify' AS
SELECT CAST(NULL AS VARCHAR) AS follower_id, 0 AS follower_ns, CAST(NULL AS VARCHAR) AS leader_id, 0 AS leader_ns
WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_lookup
COMMENT 'Built by idunify' AS
SELECT CAST(NULL AS VARCHAR) AS group_id, CAST(NULL AS VARCHAR) AS id, 0 AS id_key_type, 0 AS group_first_seen_at, 0 AS group_last_seen_at,
  0 AS id_first_seen_at, 0 AS id_last_seen_at, 0 AS id_source_table_ids, 0 AS id_last_processed_at, 0 AS "time"
WHERE false;

CREATE TABLE IF NOT EXISTS cdp_unification_shop.person_id_keys
COMMENT 'Built by idunify' AS
SELECT 0 AS key_type, CAST(NULL AS VARCHAR) AS key_name, CAST(NULL AS BIGINT) AS "time"
WHERE false;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_earlier_values;

-- Each key value of the last run, with its id.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_earlier_values AS
WITH
earlier_lookup_rows AS (
  SELECT group_id, id, id_key_type
  FROM cdp_unification_shop.person_id_lookup AS lookup (
    group_id, id, id_key_type, group_first_seen_at, group_last_seen_at,
    id_first_seen_at, id_last_seen_at, id_source_table_ids, id_last_processed_at, written_at
  )
),
-- Under a do_not_merge_key a value may be in several groups. Only its owner's counts.
earlier_shared AS (
  SELECT follower_id, follower_ns, min(leader_id) AS owner
  FROM cdp_unification_shop.person_id_graph
  WHERE leader_ns = 1 AND follower_ns > 1
  GROUP BY follower_id, follower_ns
  HAVING count(*) > 1
),
earlier_shared_ids AS (
  SELECT follower_id, follower_ns, group_id
  FROM earlier_lookup_rows AS leaders
  JOIN earlier_shared AS shared ON shared.owner = leaders.id AND leaders.id_key_type = 1
),
earlier_owned AS (
  SELECT lookup.*
  FROM earlier_lookup_rows AS lookup
  LEFT JOIN earlier_shared_ids AS owned ON owned.follower_id = lookup.id AND owned.follower_ns = lookup.id_key_type
  WHERE owned.group_id IS NULL OR owned.group_id = lookup.group_id
),
earlier_of_values AS (
  SELECT
    CASE lower(key_name) WHEN 'member_no' THEN '01' WHEN 'email' THEN '02' WHEN 'cookie' THEN '03' END || id AS key_value,
    group_id
  FROM earlier_owned AS lookup
  JOIN cdp_unification_shop.person_id_keys AS key_names ON key_names.key_type = lookup.id_key_type
)
SELECT key_value, group_id, (SELECT max("time") FROM cdp_unification_shop.person_id_keys) AS written_at FROM earlier_of_values;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_known_ids;

-- The ids that were issued, each with the leader of the group that holds its keeper as it is.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_known_ids AS
WITH
held AS (
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || follower_id AS key_value,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || leader_id AS leader
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_graph
),
last_ids AS (
  SELECT group_id, max(written_at) AS written_at FROM cdp_unification_shop.idunify_tmp_script_person_id_earlier_values GROUP BY group_id
),
-- Rows that are older than the last full run are from before `stable` was turned off, so their keepers say nothing.
issued AS (
  SELECT *, coalesce("time" < (SELECT max(written_at) FROM cdp_unification_shop.idunify_tmp_script_person_id_earlier_values), false) AS is_outdated
  FROM cdp_unification_shop.idunify_tmp_script_person_id_issued_ids
),
-- An id of the last run that has no row yet enters as live, issued now, and without a keeper.
ids AS (
  SELECT
    coalesce(issued.id, last_ids.group_id) AS id,
    current_id,
    last_ids.group_id IS NOT NULL OR coalesce(current_id = issued.id AND NOT is_outdated, false) AS is_live,
    coalesce(issued_at, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters)) AS issued_at,
    IF(is_outdated, NULL, keeper_key) AS keeper_key,
    IF(is_outdated, NULL, keeper) AS keeper,
    IF(is_outdated, NULL, absent_since) AS absent_since
  FROM issued
  FULL JOIN last_ids ON last_ids.group_id = issued.id
)
SELECT ids.*, held.key_value, held.leader
FROM held AS held
RIGHT JOIN ids ON held.key_value = CASE keeper_key WHEN 'member_no' THEN '01' WHEN 'email' THEN '02' WHEN 'cookie' THEN '03' END || keeper;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_kept_ids;

-- The same, once keepers that are not in the graph are replaced, or noted as absent.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_kept_ids AS
WITH
held AS (
  SELECT
    CASE follower_ns WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || follower_id AS key_value,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || leader_id AS leader
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_graph
),
lost AS (
  SELECT * FROM cdp_unification_shop.idunify_tmp_script_person_id_known_ids WHERE key_value IS NULL
),
previous_values AS (
  SELECT lost.id, CASE keeper_key WHEN 'member_no' THEN '01' WHEN 'email' THEN '02' WHEN 'cookie' THEN '03' END AS keeper_number, earlier.key_value
  FROM cdp_unification_shop.idunify_tmp_script_person_id_earlier_values AS earlier
  JOIN lost ON lost.id = earlier.group_id
),
-- A live id passes to the best of its previous values that is still in the graph.
heirs AS (
  SELECT previous.id, keeper_number, held.key_value, held.leader
  FROM held AS held
  JOIN previous_values AS previous ON previous.key_value = held.key_value
),
own_values AS (
  SELECT id, keeper_number, leader, count(IF(substr(key_value, 1, 2) = keeper_number, 1, NULL)) AS amount
  FROM heirs
  GROUP BY id, keeper_number, leader
),
-- A group with a value of the keeper's key that the id did not have may be a stranger who got the laptop or the work address.
strangers AS (
  SELECT own.id, own.leader
  FROM held AS held
  JOIN own_values AS own ON own.leader = held.leader AND own.keeper_number = substr(held.key_value, 1, 2)
  GROUP BY own.id, own.leader
  HAVING count(*) > max(own.amount)
),
candidates AS (
  -- A keeper is first looked for as its key's steps leave it.
  SELECT id, '1' || held.key_value AS place, held.leader
  FROM held AS held
  JOIN lost ON held.key_value = CASE keeper_key
    WHEN 'email' THEN '02' || lower(trim(keeper, U&' \0009\000D\000A'))
  END
  UNION ALL
  SELECT heirs.id, '2' || key_value AS place, heirs.leader
  FROM heirs
  LEFT JOIN strangers ON strangers.id = heirs.id AND strangers.leader = heirs.leader
  WHERE strangers.id IS NULL OR substr(key_value, 1, 2) = keeper_number
),
successors AS (
  SELECT id, substr(min(place), 2) AS key_value, min_by(leader, place) AS leader FROM candidates GROUP BY id
)
SELECT
  ids.id,
  current_id,
  is_live,
  issued_at,
  keeper_key,
  keeper,
  IF(keeper IS NULL, NULL, coalesce(absent_since, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters))) AS absent_since,
  coalesce(ids.key_value, successors.key_value) AS key_value,
  coalesce(ids.leader, successors.leader) AS leader
FROM cdp_unification_shop.idunify_tmp_script_person_id_known_ids AS ids
LEFT JOIN successors ON successors.id = ids.id;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_stable_groups;

-- Each group with its stable id.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_stable_groups AS
WITH
by_key AS (
  SELECT
    leader,
    min(IF(is_live, '0', '1') || substr(key_value, 1, 2) || CAST(issued_at + 4000000000000000000 AS VARCHAR) || id) AS place,
    count(*) AS ids
  FROM cdp_unification_shop.idunify_tmp_script_person_id_kept_ids
  WHERE leader IS NOT NULL
  GROUP BY leader, substr(key_value, 1, 2)
),
-- A group takes a live id first, then that of the best key, the earliest, and the smallest.
chosen AS (
  SELECT leader, substr(min(place), 23) AS id, substr(min(place), 2, 2) AS key_number, min_by(ids, place) > 1 AS has_rival
  FROM by_key
  GROUP BY leader
),
keepers AS (
  SELECT
    plain.*,
    CASE leader_ns WHEN 1 THEN '01' WHEN 2 THEN '02' WHEN 3 THEN '03' END || leader_id AS leader,
    CASE leader_ns
      WHEN 1 THEN 'dff29bdd9e45e957c6'
      WHEN 2 THEN 'aa3456f29418f00b26'
      WHEN 3 THEN 'f53585b309722b7a5d'
    END AS mask
  FROM cdp_unification_shop.idunify_tmp_script_person_id_groups AS plain
)
SELECT
  CASE
    WHEN chosen.id IS NOT NULL THEN chosen.id
    WHEN taken.id IS NULL THEN group_id
    -- No id is issued twice, so the hash gets a number that no earlier run has used.
    ELSE to_base64url(to_big_endian_64(bitwise_xor(
      from_big_endian_64(substr(sha256(to_utf8(leader_id || chr(10) || issued.amount)), 1, 8)),
      from_big_endian_64(from_hex(substr(mask, 1, 16)))
    )) || from_hex(substr(mask, 17)))
  END AS group_id,
  chosen.id IS NULL AS is_new,
  -- A better key takes over as keeper, unless two keepers of one key may yet be parted again.
  IF(chosen.id IS NULL OR substr(keepers.leader, 1, 2) < chosen.key_number AND NOT chosen.has_rival, keepers.leader, NULL) AS new_keeper,
  keepers.leader,
  leader_id,
  leader_ns,
  first_seen_at,
  last_seen_at,
  seen_in_tables, member_no_count, email_count, cookie_count
FROM keepers
LEFT JOIN chosen AS chosen ON chosen.leader = keepers.leader
LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_kept_ids AS taken ON taken.id = keepers.group_id
CROSS JOIN (SELECT CAST(count(*) AS VARCHAR) AS amount FROM cdp_unification_shop.idunify_tmp_script_person_id_kept_ids) AS issued;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_ids;

-- The ids that were ever issued, each with the one that it stands for now.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_ids
COMMENT 'Built by idunify' AS
WITH
placed AS (
  SELECT
    ids.id,
    ids.current_id AS named_before,
    is_live,
    holder.group_id AS holder_id,
    issued_at,
    coalesce(IF(holder.group_id = ids.id, holder.new_keeper, NULL), ids.key_value) AS key_value,
    keeper_key,
    keeper,
    absent_since,
    (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) - absent_since < 2592000 AS is_awaited
  FROM cdp_unification_shop.idunify_tmp_script_person_id_kept_ids AS ids
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_stable_groups AS holder ON holder.leader = ids.leader
)
SELECT
  placed.id,
  -- Without a keeper in the graph, a merged id follows the id that it stood for.
  coalesce(placed.holder_id, IF(placed.is_live, NULL, named.holder_id)) AS current_id,
  placed.issued_at,
  CAST(coalesce(CASE substr(placed.key_value, 1, 2)
    WHEN '01' THEN 'member_no'
    WHEN '02' THEN 'email'
    WHEN '03' THEN 'cookie'
  END, IF(placed.is_awaited, placed.keeper_key, NULL)) AS VARCHAR) AS keeper_key,
  coalesce(substr(placed.key_value, 3), IF(placed.is_awaited, placed.keeper, NULL)) AS keeper,
  IF(placed.key_value IS NULL AND placed.is_awaited, placed.absent_since, NULL) AS absent_since,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM placed
LEFT JOIN placed AS named ON named.id = placed.named_before
UNION ALL
SELECT group_id, group_id, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters),
  CASE substr(new_keeper, 1, 2)
    WHEN '01' THEN 'member_no'
    WHEN '02' THEN 'email'
    WHEN '03' THEN 'cookie'
  END,
  substr(new_keeper, 3), NULL, (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters)
FROM cdp_unification_shop.idunify_tmp_script_person_id_stable_groups
WHERE is_new;

-- No two groups may have one id.
SELECT CAST(fail(message) AS VARCHAR)
FROM (
  SELECT 'two groups would have one person_id, ' || id || '. Give a key another mask in key_masks.' AS message
  FROM cdp_unification_shop.idunify_tmp_script_new_person_id_ids
  GROUP BY id
  HAVING count(*) > 1
  UNION ALL
  SELECT 'two groups would keep one person_id, ' || group_id || ', since its _ids table has that id twice.'
  FROM cdp_unification_shop.idunify_tmp_script_person_id_stable_groups
  WHERE NOT is_new
  GROUP BY group_id
  HAVING count(*) > 1
) AS problems;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_new_person_id_lookup;

-- Each key value with its group's id.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_new_person_id_lookup
COMMENT 'Built by idunify'
WITH (bucketed_by = ARRAY['id'], bucket_count = 64) AS
SELECT
  ids.group_id AS canonical_id,
  graph.follower_id AS id,
  graph.follower_ns AS id_key_type,
  ids.first_seen_at AS canonical_id_first_seen_at,
  ids.last_seen_at AS canonical_id_last_seen_at,
  graph.follower_first_seen_at AS id_first_seen_at,
  graph.follower_last_seen_at AS id_last_seen_at,
  graph.follower_source_table_ids AS id_source_table_ids,
  graph.follower_last_processed_at AS id_last_processed_at,
  (SELECT clock FROM cdp_unification_shop.idunify_tmp_script_parameters) AS "time"
FROM cdp_unification_shop.idunify_tmp_script_new_person_id_graph AS graph
JOIN cdp_unification_shop.idunify_tmp_script_person_id_stable_groups AS ids ON ids.leader_id = graph.leader_id AND ids.leader_ns = graph.leader_ns;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_loop_2;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_2;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_groups;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_issued_ids;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_known_ids;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_kept_ids;
