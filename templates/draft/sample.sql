-- A table's first rows, as text. Nested values are JSON.
SELECT{{range $i, $column := .Columns}}{{comma $i}}
  {{text (name "source" .Name) .Type}}{{end}}
FROM {{.Table}} AS source
LIMIT {{.Limit}}
