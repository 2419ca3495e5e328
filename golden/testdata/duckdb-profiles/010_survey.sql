-- ==== survey ====

-- Times that can't be Unix seconds stop the script.
SELECT error(message)
FROM (
  SELECT 'all times of table orders are before 1990 or after 2100. Set its time_unit.' AS message
  FROM idunify_scratch.main."source of orders" AS source
  HAVING min(source."time") >= 4102444800
    OR max(source."time") BETWEEN 1000000 AND 631151999
    OR min(source."time") >= 20000 AND max(source."time") <= 60000
) AS problems;
