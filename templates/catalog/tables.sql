SELECT lower(table_name), table_type = 'VIEW'
FROM {{informationSchema .Catalog "tables"}}
WHERE {{foldedName "table_schema"}} = {{literal .Schema}}

{{- define "table comments" -}}
SELECT lower(table_name), comment
FROM {{tableComments}}
WHERE catalog_name = {{literal .Catalog}} AND {{foldedName "schema_name"}} = {{literal .Schema}}
{{- end}}

{{- define "show create table"}}SHOW CREATE TABLE {{.}}{{end}}
{{- define "show create view"}}SHOW CREATE VIEW {{.}}{{end}}
{{- define "show create schema"}}SHOW CREATE SCHEMA {{.}}{{end}}
{{- define "drop schema"}}DROP SCHEMA {{.}}{{end}}
{{- define "count schemas"}}SELECT count(*) FROM {{informationSchema .Catalog "schemata"}} WHERE schema_name = {{literal .Schema}}{{end}}
{{- define "one row"}}SELECT CAST(1 AS BIGINT) AS one{{end}}
{{- define "insert one row"}}INSERT INTO {{.Table}} {{.Select}}{{end}}
{{- define "merge one row"}}MERGE INTO {{.Table}} USING ({{.Select}}) AS fresh ON false WHEN NOT MATCHED THEN INSERT VALUES (fresh.one){{end}}
{{- define "first row that counts"}}SELECT 1 FROM {{.Table}} AS source WHERE {{.Condition}} LIMIT 1{{end}}
{{- define "swap one row" -}}
MERGE INTO {{.Table}} AS published USING (VALUES 1, 2) AS swapped (one) ON swapped.one = published.one
WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (swapped.one)
{{- end}}
