-- ==== survey ====

-- Times that can't be Unix seconds stop the script.
SELECT error(message)
FROM (
  SELECT 'all times of table logins are before 1990 or after 2100. Set its time_unit.' AS message
  FROM idunify_scratch.logins_copy AS source
  HAVING CAST(min(source."time") AS BIGINT) >= 4102444800
    OR CAST(max(source."time") AS BIGINT) BETWEEN 1000000 AND 631151999
    OR CAST(min(source."time") AS BIGINT) >= 20000 AND CAST(max(source."time") AS BIGINT) <= 60000
) AS problems;
