-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
INSERT INTO {{.Published}}
SELECT * FROM {{.Staged}}
WHERE (SELECT count(*) FROM {{.Published}}) = (SELECT max(amount) FROM {{.Commit}} WHERE kind = 'rows before' AND name = {{literal .Name}})
