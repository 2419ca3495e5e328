-- What the table ids stand for.
SELECT table_id, CAST(table_name AS VARCHAR) AS table_name, {{.Now}} AS "time"
FROM {{template "table names" .}}
WHERE table_id > 0
