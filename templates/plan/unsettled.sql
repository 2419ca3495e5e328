-- The leaders of the values that still have two, counting each leader as its own.
WITH ends AS (
  SELECT IF(side = 1, follower, leader) AS node, leader, side
  FROM {{.Links}}
  CROSS JOIN UNNEST(ARRAY[1, 2]) AS sides (side)
  WHERE NOT is_final
)
SELECT DISTINCT leader
FROM ends
WHERE node IN (SELECT node FROM ends GROUP BY node HAVING count(CASE WHEN side = 1 THEN 1 END) + max(side - 1) > 1)
