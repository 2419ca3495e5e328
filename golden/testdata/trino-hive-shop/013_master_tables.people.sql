-- ==== master_tables.people ====

DROP TABLE IF EXISTS "cdp_unification_shop"."idunify_tmp_script_new_people";

CREATE TABLE "cdp_unification_shop"."idunify_tmp_script_new_people"
COMMENT 'Built by idunify' AS
-- One row for each person_id.
SELECT
  ids.group_id AS "person_id",
  pick_1 AS "name",
  pick_2 AS "email",
  pick_3 AS "first_page",
  coalesce(pick_4, ARRAY[]) AS "largest_orders",
  (SELECT now FROM "cdp_unification_shop"."idunify_tmp_script_clock") AS "time"
FROM "cdp_unification_shop"."idunify_tmp_script_person_id_groups" AS ids
LEFT JOIN (
  -- The best candidates of each attribute.
  SELECT
    group_id,
    min_by(value_1, place) FILTER (WHERE attribute = 1) AS pick_1,
    min_by(value_3, place) FILTER (WHERE attribute = 2) AS pick_2,
    min_by(value_4, place) FILTER (WHERE attribute = 3) AS pick_3,
    min_by(value_6, place, 3) FILTER (WHERE attribute = 4) AS pick_4
  FROM (
    SELECT *
    FROM (
      SELECT
        *,
        row_number() OVER (
          PARTITION BY group_id, attribute
          ORDER BY pool, order_2 DESC NULLS LAST, order_5 ASC NULLS LAST, order_7 DESC NULLS LAST, source_position, value_text
        ) AS place
      FROM (
        SELECT source."person_id" AS group_id, 1 AS attribute, 1 AS pool, 1 AS source_position, CAST(source."name" AS VARCHAR) AS value_text, source."name" AS value_1, CAST(source."ordered_at" AS BIGINT) AS order_2, NULL AS value_3, NULL AS value_4, NULL AS order_5, NULL AS value_6, NULL AS order_7
        FROM "cdp_unification_shop"."idunify_tmp_script_new_enriched_orders" AS source
        WHERE source."name" IS NOT NULL AND source."person_id" IS NOT NULL
        UNION ALL
        SELECT source."person_id" AS group_id, 2 AS attribute, 1 AS pool, 1 AS source_position, CAST(source."email" AS VARCHAR) AS value_text, NULL AS value_1, CAST(source."time" AS BIGINT) AS order_2, source."email" AS value_3, NULL AS value_4, NULL AS order_5, NULL AS value_6, NULL AS order_7
        FROM "cdp_unification_shop"."idunify_tmp_script_new_enriched_logins" AS source
        WHERE source."email" IS NOT NULL AND CAST(source."email" AS VARCHAR) NOT IN ('noreply@shop.example') AND source."person_id" IS NOT NULL
        UNION ALL
        SELECT source."person_id" AS group_id, 2 AS attribute, 2 AS pool, 1 AS source_position, CAST(source."email" AS VARCHAR) AS value_text, NULL AS value_1, CAST(source."ordered_at" AS BIGINT) AS order_2, source."email" AS value_3, NULL AS value_4, NULL AS order_5, NULL AS value_6, NULL AS order_7
        FROM "cdp_unification_shop"."idunify_tmp_script_new_enriched_orders" AS source
        WHERE source."email" IS NOT NULL AND CAST(source."email" AS VARCHAR) NOT IN ('noreply@shop.example') AND source."person_id" IS NOT NULL
        UNION ALL
        SELECT source."person_id" AS group_id, 3 AS attribute, 1 AS pool, 1 AS source_position, CAST(source."page" AS VARCHAR) AS value_text, NULL AS value_1, NULL AS order_2, NULL AS value_3, source."page" AS value_4, CAST(source."time" AS BIGINT) AS order_5, NULL AS value_6, NULL AS order_7
        FROM "cdp_unification_shop"."idunify_tmp_script_new_enriched_visits" AS source
        WHERE source."page" IS NOT NULL AND source."person_id" IS NOT NULL
        UNION ALL
        SELECT source."person_id" AS group_id, 4 AS attribute, 1 AS pool, 1 AS source_position, CAST(source."total" AS VARCHAR) AS value_text, NULL AS value_1, NULL AS order_2, NULL AS value_3, NULL AS value_4, NULL AS order_5, source."total" AS value_6, source."total" AS order_7
        FROM "cdp_unification_shop"."idunify_tmp_script_new_enriched_orders" AS source
        WHERE source."total" IS NOT NULL AND source."person_id" IS NOT NULL
      )
    )
    WHERE place <= 3
  )
  GROUP BY group_id
) AS picks_1 ON picks_1.group_id = ids.group_id;
