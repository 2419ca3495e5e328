-- ==== rows.logins ====

DROP TABLE IF EXISTS idunify_scratch.logins_copy;

-- logins is read once, so that all steps get the same rows though it may change meanwhile.
CREATE TABLE idunify_scratch.logins_copy AS
SELECT source.*
FROM web.logins AS source
WHERE source."time" <= CAST((SELECT logins_mark FROM idunify_scratch.parameters) AS BIGINT)
  OR source."time" IS NULL;
