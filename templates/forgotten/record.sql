{{/* The record of erased people. */}}

{{define "classes of record"}}SELECT key_name, steps, kind, salt, count(*) FROM {{.}} GROUP BY key_name, steps, kind, salt{{end}}

{{define "new entries" -}}
WITH
entries (key_name, steps, kind, value_hash, absent_until) AS (
  VALUES{{range $i, $entry := .Entries}}{{comma $i}}
    ({{literal .Key}}, {{literal .Steps}}, '{{.Kind}}', '{{.Hash}}', {{.Until}}){{end}}
)
SELECT
  CAST(key_name AS VARCHAR) AS key_name,
  CAST(steps AS VARCHAR) AS steps,
  CAST(kind AS VARCHAR) AS kind,
  CAST({{literal .Salt}} AS VARCHAR) AS salt,
  CAST(value_hash AS VARCHAR) AS value_hash,
  CAST(absent_until AS BIGINT) AS absent_until
FROM entries
{{- end}}

{{define "hashes of record" -}}
SELECT value_hash, max(IF(kind = 'value', absent_until, NULL)) AS absent_until, max(IF(kind = 'lent', absent_until, NULL)) AS lent_until
FROM {{.}}
GROUP BY value_hash
{{- end}}

{{define "salt of record"}}SELECT max(salt) AS salt FROM {{.}}{{end}}
{{define "hash of value"}}{{sha256 (printf "salt || %s || %s" (literal (print .Key ":")) .Text)}}{{end}}
