WITH
listed (invalid_text) AS (
  VALUES{{range $i, $text := .}}{{comma $i}}
    ({{literal $text}}){{end}}
)
SELECT CAST(invalid_text AS VARCHAR) AS invalid_text FROM listed
