-- {{.Alias}}: the first row by its incremental columns. It is recorded, but can't tell new rows from old.
SELECT
  {{.Number}} AS table_id,
  CAST(0 AS BIGINT) AS utc_day,
  CAST(NULL AS BIGINT) AS row_count,
  CAST(NULL AS BIGINT) AS old_rows,
  {{range $i, $cell := .Cells}}{{if $i}} || ', ' || {{end}}coalesce({{template "text" $cell}}, 'NULL'){{end}} AS newest
FROM (
  SELECT * FROM {{.Source}} AS source
  ORDER BY {{range $i, $cell := .Cells}}{{if $i}}, {{end}}{{$cell.SQL}} DESC NULLS LAST{{end}}
  LIMIT 1
) AS source
