-- What all shapes share: two browsers a person, and a third of the people are members who log in, now and then on another's browser.
-- The shape has defined client_of(browser), and the table pageviews.
CREATE TABLE logins AS
SELECT during_2023(browser, 'login') AS time, client_of(browser) AS client_id,
  'p' || 3 * IF(pick(browser, 'guest', 50) = 0, pick(browser, 'host', 1 + {people} // 3), browser // 6) || '@mail.example' AS email
FROM range(2 * {people}) AS browsers (browser)
WHERE browser % 6 < 2;

CREATE TABLE crm AS
SELECT during_2023(person, 'joined') AS time, 'N' || person AS member_id, 'p' || person || '@mail.example' AS email, 'Person ' || person AS name
FROM range(0, {people}, 3) AS people (person);
