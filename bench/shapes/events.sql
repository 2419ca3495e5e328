-- Forty page views for each key value.
CREATE MACRO client_of(browser) AS token(browser, 'client');

CREATE TABLE pageviews AS
SELECT during_2023(n, 'view') AS time, '/item/' || pick(n, 'item', 2000) AS path, client_of(browser) AS client_id,
  token(browser // 2, 'global') AS global_id
FROM (SELECT n, pick(n, 'browser', 2 * {people}) AS browser FROM range(147 * {people}) AS views (n));
