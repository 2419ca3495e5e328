{{/* The record of erased people. */}}

{{define "classes of record"}}SELECT key_name, steps, kind, salt, count(*) FROM {{.}} GROUP BY key_name, steps, kind, salt{{end}}

{{define "new entries" -}}
SELECT
  key_name,
  CAST(CASE key_name{{range $key, $steps := .Steps}}
    WHEN {{literal $key}} THEN {{literal $steps}}{{end}}
  END AS VARCHAR) AS steps,
  kind,
  CAST({{literal .Salt}} AS VARCHAR) AS salt,
  CAST({{sha256 (printf "%s || key_name || ':' || key_text" (literal .Salt))}} AS VARCHAR) AS value_hash,
  max(absent_until) AS absent_until
FROM {{.Values}}
WHERE kind IN ('forgotten', 'lent', 'beside', 'blocked')
GROUP BY key_name, key_text, kind
{{- end}}

{{/* The order of the rows must not tell which values were one person's. */}}
{{define "entries by hash"}}SELECT * FROM {{.}} ORDER BY value_hash{{end}}

{{define "listed hashes" -}}
SELECT CAST(value_hash AS VARCHAR) AS value_hash FROM UNNEST(ARRAY[{{literals .}}]) AS listed (value_hash)
{{- end}}

{{define "hashes of graph" -}}
SELECT {{sha256 "salt || lower(key_name) || ':' || id"}} AS value_hash
FROM {{.Lookup}} AS lookup
JOIN {{.KeyList}} AS key_names ON key_names.key_type = lookup.id_key_type
CROSS JOIN {{.Salt}} AS salted
{{- end}}

{{/* Entries of one kind become lifted if their hash is among some, and else forgotten. */}}
{{define "lifted entries" -}}
SELECT
  key_name,
  steps,
  CAST(CASE
    WHEN kind <> '{{.Kind}}' THEN kind
{{- with .Hashes}}
    WHEN value_hash IN (SELECT value_hash FROM {{.}}) THEN 'lifted'
{{- end}}
    ELSE 'forgotten'
  END AS VARCHAR) AS kind,
  salt,
  value_hash,
  absent_until
FROM {{.Record}}
{{- end}}

{{define "hashes of record" -}}
SELECT
  value_hash,
  max(IF(kind IN ('forgotten', 'lifted'), absent_until, NULL)) AS absent_until,
  max(IF(kind = 'lent', absent_until, NULL)) AS lent_until,
  bool_or(kind = 'forgotten') AS is_barred,
  bool_or(kind IN ('lent', 'beside', 'blocked')) AS is_shared,
  bool_or(kind <> 'blocked') AS is_theirs
FROM {{.}}
GROUP BY value_hash
{{- end}}

{{define "salt of record"}}SELECT max(salt) AS salt FROM {{.}}{{end}}
{{define "hash of value"}}{{sha256 (printf "salt || %s || %s" (literal (print .Key ":")) .Text)}}{{end}}

{{define "forgotten hashes among" -}}
SELECT DISTINCT value_hash FROM {{.Record}} WHERE kind IN ('forgotten', 'lifted', 'value') AND value_hash IN ({{literals .Hashes}})
{{- end}}

{{define "schemas with a record" -}}
SELECT lower(table_schema) FROM {{informationSchema .Catalog "tables"}} WHERE {{foldedName "table_name"}} = {{literal .Table}} ORDER BY 1
{{- end}}

{{define "count entries that are lacking" -}}
SELECT count(*) FROM {{.Other}} WHERE value_hash NOT IN (SELECT value_hash FROM {{.Own}})
{{- end}}
