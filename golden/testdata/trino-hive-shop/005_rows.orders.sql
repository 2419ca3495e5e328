-- ==== rows.orders ====

DROP TABLE IF EXISTS cdp_unification_shop.idunify_tmp_script_orders_copy;

-- orders is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE cdp_unification_shop.idunify_tmp_script_orders_copy AS
SELECT source.*
FROM shop.orders AS source
WHERE source.ordered_at <= CAST((SELECT orders_mark FROM cdp_unification_shop.idunify_tmp_script_parameters) AS BIGINT)
  OR source.ordered_at IS NULL;
