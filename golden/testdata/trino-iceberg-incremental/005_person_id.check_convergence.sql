-- ==== person_id.check_convergence ====

SELECT CAST(fail('the graph of person_id did not converge in 1 loops: ' || CAST(unsettled AS VARCHAR) || ' key values are unsettled. Nothing was published; compile with a larger --loops.') AS VARCHAR)
FROM (
  -- The graph has converged when no leader is unsettled.
  SELECT (SELECT count(*) FROM "cdp_unification_web"."idunify_tmp_script_person_id_unsettled_1") AS unsettled, count(DISTINCT leader) AS leaders
  FROM "cdp_unification_web"."idunify_tmp_script_person_id_loop_1"
  WHERE NOT is_final
)
WHERE unsettled > 0;

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_roots";

DROP TABLE IF EXISTS "cdp_unification_web"."idunify_tmp_script_person_id_unsettled_1";

ALTER TABLE "cdp_unification_web"."idunify_tmp_script_person_id_loop_1" RENAME TO "cdp_unification_web"."idunify_tmp_script_person_id_roots";
