-- ==== person_id.check_convergence ====

-- A graph that has not converged is never published.
WITH
counted AS (
  WITH
  -- A value is torn if it has two leaders, counting a leader as its own.
  torn AS (
    SELECT IF(side = 1, follower, leader) AS key_value
    FROM cdp_unification_web.idunify_tmp_script_person_id_loop_1
    CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
    GROUP BY 1
    HAVING min(leader) <> max(leader)
  )
  SELECT count(*) AS unsettled FROM torn
),
problems AS (
  SELECT 'the graph of person_id did not converge in 1 loops: ' || CAST(unsettled AS VARCHAR)
    || ' key values are unsettled. Nothing was published; compile with a larger --loops.' AS message
  FROM counted
  WHERE unsettled > 0
)
SELECT CAST(fail(message) AS VARCHAR) FROM problems;

DROP TABLE IF EXISTS cdp_unification_web.idunify_tmp_script_person_id_loop_0;
