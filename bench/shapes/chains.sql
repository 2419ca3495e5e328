-- Ids in ascending order, chained fifty browsers at a time.
CREATE MACRO client_of(browser) AS 'c' || lpad(CAST(browser AS VARCHAR), 10, '0');

CREATE TABLE pageviews AS
SELECT during_2023(n, 'view') AS time, '/item/' || pick(n, 'item', 2000) AS path, client_of(browser) AS client_id,
  'g' || lpad(CAST(browser + n % 2 + browser // 50 AS VARCHAR), 10, '0') AS global_id
FROM (SELECT n, n // 4 AS browser FROM range(8 * {people}) AS views (n));
