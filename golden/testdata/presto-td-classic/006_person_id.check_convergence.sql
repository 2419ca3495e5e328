-- ==== person_id.check_convergence ====

SELECT CAST(fail('the graph of person_id did not converge in 1 loops: ' || CAST(unsettled AS VARCHAR) || ' key values are unsettled. Nothing was published; compile with a larger --loops.') AS VARCHAR)
FROM (
  -- The graph has converged when no value has two leaders, counting each leader as its own.
  SELECT count(CASE WHEN smallest <> largest THEN 1 END) AS unsettled, count(CASE WHEN largest = node THEN 1 END) AS leaders
  FROM (
    SELECT IF(side = 1, follower, leader) AS node, min(leader) AS smallest, max(leader) AS largest
    FROM "cdp_unification_web"."idunify_tmp_script_person_id_loop_1"
    CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
    GROUP BY 1
  )
)
WHERE unsettled > 0;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_roots";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_person_id_loop_1" RENAME TO "cdp_unification_web"."idunify_tmp_script_person_id_roots";
