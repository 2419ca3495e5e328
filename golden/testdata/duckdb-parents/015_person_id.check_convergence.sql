-- ==== person_id.check_convergence ====

-- A graph that has not converged is never published.
WITH
counted AS (
  SELECT count(DISTINCT leader) AS unsettled FROM idunify_scratch.person_id_loop_1 WHERE NOT is_settled
),
problems AS (
  SELECT 'the graph of person_id did not converge in 1 loops: ' || CAST(unsettled AS VARCHAR)
    || ' key values are unsettled. Nothing was published; compile with a larger --loops.' AS message
  FROM counted
  WHERE unsettled > 0
)
SELECT error(message) FROM problems;
