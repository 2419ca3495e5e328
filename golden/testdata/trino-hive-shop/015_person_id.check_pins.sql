-- ==== person_id.check_pins ====

-- A graph that has not converged is never published.
WITH
counted AS (
  SELECT count(*) AS unsettled
  FROM cdp_unification_shop.idunify_tmp_script_person_id_pinned_groups
  WHERE is_contested AND follower NOT IN (SELECT follower FROM cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_2)
),
problems AS (
  SELECT 'the pins of person_id did not converge in 2 loops: ' || CAST(unsettled AS VARCHAR)
    || ' key values are unsettled. Nothing was published; compile with a larger --loops.' AS message
  FROM counted
  WHERE unsettled > 0
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_contested_links;

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_person_id_pins_loop_0;
