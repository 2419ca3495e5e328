WITH
facts (kind, name, table_id, amount, detail) AS (
  VALUES{{range $i, $row := .Facts}}{{comma $i}}
    ('{{.Kind}}', {{literal .Name}}, {{.Table}}, {{.Amount}}, {{literal .Detail}}){{end}}
),
recorded AS (
  SELECT
    {{include "state columns" . | indent 4}}
  FROM facts
  UNION ALL
  SELECT kind, name, table_id, utc_day, key_type, group_size, amount, detail, "time"
  FROM {{.Kept}}
  WHERE kind NOT IN ({{literals .Superseded}})
  UNION ALL
  SELECT kind, name, NULL, NULL, NULL, NULL, amount, detail, "time" FROM {{.Stored}} WHERE kind = 'run'
  UNION ALL
  SELECT 'run', {{literal .RunID}}, NULL, NULL, NULL, NULL, {{.Number}}, {{literal .RunJSON}}, {{.Clock}}
  UNION ALL
  SELECT 'stamp', NULL, NULL, NULL, NULL, NULL, NULL, NULL, {{.Stamp}}
)
SELECT (SELECT max(format_version) FROM {{.Kept}}) AS format_version, *, count(*) OVER () AS state_rows
FROM recorded
