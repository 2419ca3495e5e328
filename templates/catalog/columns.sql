SELECT lower(table_name) AS table_name, column_name, data_type, ordinal_position, coalesce({{columnComment}}, '') AS column_comment
FROM {{informationSchema .Catalog "columns"}}
WHERE {{foldedName "table_schema"}} = {{literal .Schema}} AND {{foldedName "table_name"}} IN ({{literals .Tables}})
