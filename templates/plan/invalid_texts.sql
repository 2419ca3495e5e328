-- A long list of invalid texts, written once.
SELECT CAST(listed AS VARCHAR) AS excluded
FROM (VALUES{{range $i, $text := .}}{{comma $i}}
  {{if can.MemoryCatalog}}({{literal $text}}){{else}}{{literal $text}}{{end}}{{end}}
) AS invalid (listed)
