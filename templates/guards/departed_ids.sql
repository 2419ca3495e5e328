WITH
-- An id that the last run skipped has no histogram, and counts as one value.
departed AS (
  SELECT name, CAST(greatest(sum(IF(kind = 'id', 0, amount)), 1) AS BIGINT) AS ids
  FROM {{.State}}
  WHERE (kind = 'id' OR kind = 'histogram' AND table_id = 0 AND key_type = 0) AND name NOT IN ({{literals .IDs}})
  GROUP BY name
)
SELECT CAST('departed ids' AS VARCHAR) AS guard, name AS subject, ids AS found, {{template "share" (pair "ids" .Percent)}} AS most,
  ids AS out_of, CAST(0 AS BIGINT) AS recorded
FROM departed
