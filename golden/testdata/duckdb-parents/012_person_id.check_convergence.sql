-- ==== person_id.check_convergence ====

SELECT error('the graph of person_id did not converge in 1 loops: ' || CAST(unsettled AS VARCHAR) || ' key values are unsettled. Nothing was published; compile with a larger --loops.')
FROM (
  -- The graph has converged when no leader is unsettled.
  SELECT (SELECT count(*) FROM "idunify_scratch"."person_id_unsettled_1") AS unsettled, count(DISTINCT leader) AS leaders
  FROM "idunify_scratch"."person_id_loop_1"
  WHERE NOT is_final
)
WHERE unsettled > 0;

DROP TABLE IF EXISTS "idunify_scratch"."person_id_roots";

DROP TABLE IF EXISTS "idunify_scratch"."person_id_unsettled_1";

ALTER TABLE "idunify_scratch"."person_id_loop_1" RENAME TO "person_id_roots";
