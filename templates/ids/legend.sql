WITH
legend ({{.NumberColumn}}, {{.NameColumn}}) AS (
  VALUES{{range $i, $entry := .Entries}}{{comma $i}}
    ({{.Number}}, {{literal .Name}}){{end}}
)
SELECT {{.NumberColumn}}, CAST({{.NameColumn}} AS VARCHAR) AS {{.NameColumn}}, {{.Clock}} AS "time"
FROM legend
