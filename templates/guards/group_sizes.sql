WITH
sizes AS (
  SELECT IF(key_type = 0, 'group values', 'group contacts') AS guard, group_size AS found, 0 AS let_through
  FROM {{.Histogram}}
  WHERE table_id = 0 AND key_type <= 0
  UNION ALL
  SELECT kind, 0, amount FROM {{.State}} WHERE name = {{literal .ID}} AND kind IN ('group values', 'group contacts')
  UNION ALL
  -- An earlier release had no such guard. It counted each key by itself, so the keys' largest counts are added up.
  SELECT IF(key_type = 0, 'group values', 'group contacts'), 0, sum(max(group_size)) OVER (PARTITION BY key_type = 0)
  FROM {{.State}}
  WHERE name = {{literal .ID}} AND kind = 'histogram' AND format_version < 3 AND table_id = 0 AND key_type IN (0{{range .Contacts}}, {{.}}{{end}})
  GROUP BY key_type
)
SELECT
  CAST(guard AS VARCHAR) AS guard,
  CAST({{literal .ID}} AS VARCHAR) AS subject,
  CAST(max(found) AS BIGINT) AS found,
{{- if and .Most (not .OnlyRaises)}}
  CAST({{.Most}} AS BIGINT) AS most,
{{- else}}
  CAST(greatest(IF(guard = 'group values', 1000, 30), 2 * max(let_through){{with .Most}}, {{.}}{{end}}) AS BIGINT) AS most,
{{- end}}
  CAST(0 AS BIGINT) AS out_of,
  CAST({{if .Most}}greatest(max(found), max(let_through)){{else}}max(let_through){{end}} AS BIGINT) AS recorded
FROM sizes
GROUP BY guard
