-- ==== person_id.pin_round_2 ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_2;

-- A value without a label takes the smallest of its neighbours'.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_2 AS
WITH
labelled AS (
  SELECT links.there AS follower, coalesce(min(IF(links.there = links.here, label, NULL)), min(label)) AS label
  FROM cdp_unification_shop.idunify_tmp_script_person_id_contested_links AS links
  JOIN cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_1 AS labels ON labels.follower = links.here
  GROUP BY links.there
),
labelled_ AS (
  SELECT links.there AS follower, coalesce(min(IF(links.there = links.here, label, NULL)), min(label)) AS label
  FROM cdp_unification_shop.idunify_tmp_script_person_id_contested_links AS links
  JOIN labelled AS labels ON labels.follower = links.here
  GROUP BY links.there
),
labelled__ AS (
  SELECT links.there AS follower, coalesce(min(IF(links.there = links.here, label, NULL)), min(label)) AS label
  FROM cdp_unification_shop.idunify_tmp_script_person_id_contested_links AS links
  JOIN labelled_ AS labels ON labels.follower = links.here
  GROUP BY links.there
),
labelled___ AS (
  SELECT links.there AS follower, coalesce(min(IF(links.there = links.here, label, NULL)), min(label)) AS label
  FROM cdp_unification_shop.idunify_tmp_script_person_id_contested_links AS links
  JOIN labelled__ AS labels ON labels.follower = links.here
  GROUP BY links.there
)
SELECT * FROM labelled___;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_1;
