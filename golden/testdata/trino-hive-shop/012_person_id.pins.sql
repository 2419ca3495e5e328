-- ==== person_id.pins ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins;

-- Each pin, with its value as it is written if that is in the graph, and else as its key's steps leave it.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_pins AS
WITH
pins AS (
  SELECT DISTINCT
    lower(trim(CAST(source.key AS VARCHAR), U&' \0009\000D\000A')) AS key_name,
    CAST(source.value AS VARCHAR) AS written,
    CAST(source.person AS VARCHAR) AS person
  FROM shop.pins AS source
),
spelt AS (
  SELECT
    *,
    CASE key_name WHEN 'member_no' THEN '01' WHEN 'email' THEN '02' WHEN 'cookie' THEN '03' END AS key_number,
    CASE key_name
      WHEN 'member_no' THEN written
      WHEN 'email' THEN lower(trim(written, U&' \0009\000D\000A'))
      WHEN 'cookie' THEN written
    END AS normalized
  FROM pins
),
present AS (
  SELECT follower FROM cdp_unification_shop.idunify_tmp_script_person_id_key_values
  WHERE follower IN (SELECT key_number || written FROM spelt UNION ALL SELECT key_number || normalized FROM spelt)
)
SELECT
  key_name,
  written,
  person,
  key_number IS NOT NULL AS applies,
  coalesce(as_written.follower, key_number || nullif(normalized, ''), key_number || written) AS key_value,
  coalesce(as_written.follower, after_steps.follower) IS NOT NULL AS is_in_graph
FROM spelt
LEFT JOIN present AS as_written ON as_written.follower = key_number || written
LEFT JOIN present AS after_steps ON after_steps.follower = key_number || normalized;

-- A wrong pin stops the run.
SELECT CAST(fail(message) AS VARCHAR)
FROM (
  WITH
  described AS (
    SELECT *, '(' || coalesce(key_name, '') || ', ' || coalesce(substr(written, 1, 200), '') || ', ' || coalesce(substr(person, 1, 200), '') || ')' AS pin
    FROM cdp_unification_shop.idunify_tmp_script_person_id_pins
  )
  SELECT 'in shop.pins, the pin ' || pin || ' has an empty cell; give it a key, a value and a person' AS message
  FROM described
  WHERE coalesce(key_name, '') = '' OR coalesce(trim(written), '') = '' OR coalesce(trim(person), '') = ''
  UNION ALL
  SELECT 'in shop.pins, the pin ' || pin || ' names a key that the config does not declare'
  FROM described
  WHERE key_name NOT IN ('', 'member_no', 'email', 'cookie')
  UNION ALL
  SELECT 'in shop.pins, the pins ' || min(pin) || ' and ' || max(pin) || ' give one value two persons; keep one'
  FROM described
  WHERE applies AND written <> ''
  GROUP BY key_value
  HAVING count(DISTINCT person) > 1
) AS problems;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups;

-- The values of the groups that hold a pin.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups AS
WITH
rooted AS (
  SELECT key_values.*, coalesce(roots.leader, anchor) AS leader
  FROM cdp_unification_shop.idunify_tmp_script_person_id_key_values AS key_values
  LEFT JOIN cdp_unification_shop.idunify_tmp_script_person_id_loop_2 AS roots ON roots.follower = key_values.anchor
),
labels AS (
  SELECT DISTINCT key_value, person FROM cdp_unification_shop.idunify_tmp_script_person_id_pins WHERE is_in_graph
),
pinned_values AS (
  SELECT members.leader, labels.person
  FROM rooted AS members
  JOIN labels ON labels.key_value = members.follower
),
pinned_groups AS (
  SELECT leader, min(person) AS first_label, min(person) <> max(person) AS is_contested FROM pinned_values GROUP BY leader
)
SELECT members.follower, members.leader, members.first_seen_at, labels.person AS pinned_as, first_label, is_contested
FROM rooted AS members
JOIN pinned_groups ON pinned_groups.leader = members.leader
LEFT JOIN labels ON labels.key_value = members.follower;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_contested_links;

-- The links, both ways, within the groups that have several labels.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_contested_links AS
WITH
within_groups AS (
  SELECT DISTINCT links.follower, links.leader
  FROM cdp_unification_shop.idunify_tmp_script_person_id_links AS links
  JOIN cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups AS one_end ON one_end.follower = links.follower AND one_end.is_contested
  JOIN cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups AS other_end ON other_end.follower = links.leader AND other_end.leader = one_end.leader
)
SELECT IF(side = 1, follower, leader) AS here, IF(side = 1, leader, follower) AS there
FROM within_groups
CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
UNION
-- A value's link to itself lets it keep its label.
SELECT follower, follower FROM cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups WHERE is_contested;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_0;

-- The labels start at the pinned values.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_0 AS
SELECT follower, pinned_as AS label FROM cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups WHERE is_contested AND pinned_as IS NOT NULL;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_links;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins;
