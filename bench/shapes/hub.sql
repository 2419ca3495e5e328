-- One third-party cookie is in 30% of all rows.
CREATE MACRO client_of(browser) AS token(browser, 'client');

CREATE TABLE pageviews AS
SELECT during_2023(n, 'view') AS time, '/item/' || pick(n, 'item', 2000) AS path, client_of(browser) AS client_id,
  IF(pick(n, 'junk', 100) < 34, 'opted-out', token(browser // 2, 'global')) AS global_id
FROM (SELECT n, pick(n, 'browser', 2 * {people}) AS browser FROM range(8 * {people}) AS views (n));
