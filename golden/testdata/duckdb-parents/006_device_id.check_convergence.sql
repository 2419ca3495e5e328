-- ==== device_id.check_convergence ====

SELECT error('the graph of device_id did not converge in 1 loops: ' || CAST(unsettled AS VARCHAR) || ' key values are unsettled. Nothing was published; compile with a larger --loops.')
FROM (
  -- The graph has converged when no leader is unsettled.
  SELECT (SELECT count(*) FROM "idunify_scratch"."device_id_unsettled_1") AS unsettled, count(DISTINCT leader) AS leaders
  FROM "idunify_scratch"."device_id_loop_1"
  WHERE NOT is_final
)
WHERE unsettled > 0;

DROP TABLE IF EXISTS "idunify_scratch"."device_id_roots";

DROP TABLE IF EXISTS "idunify_scratch"."device_id_unsettled_1";

ALTER TABLE "idunify_scratch"."device_id_loop_1" RENAME TO "device_id_roots";
