-- Sixteen page views a person, most of them from a few browsers, so that one day reaches a large part of all rows.
CREATE MACRO client_of(browser) AS 'b' || browser;

CREATE TABLE pageviews AS
SELECT during_2023(n, 'view') AS time, '/item/' || pick(n, 'item', 2000) AS path, client_of(browser) AS client_id,
  IF(pick(n, 'tracked', 2) > 0, 't' || (browser // 2 * 3 + pick(n, 'cookie', 3)), NULL) AS global_id
FROM (SELECT n, pick(n, 'browser', 1 + pick(n, 'reach', 2 * {people})) AS browser FROM range(16 * {people}) AS views (n));
