-- Eight page views a person. Most carry a third-party cookie, which a person's browsers may share.
CREATE MACRO client_of(browser) AS token(browser, 'client');

CREATE TABLE pageviews AS
SELECT during_2023(n, 'view') AS time, '/item/' || pick(n, 'item', 2000) AS path, client_of(browser) AS client_id,
  IF(pick(n, 'tracked', 4) > 0, token(browser // 2 * 3 + pick(n, 'cookie', 3), 'global'), NULL) AS global_id
FROM (SELECT n, pick(n, 'browser', 2 * {people}) AS browser FROM range(8 * {people}) AS views (n));
