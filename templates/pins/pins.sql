WITH
present AS (
  SELECT follower FROM {{.KeyValues}}
  WHERE follower IN (SELECT key_number || written FROM {{.Spelt}} UNION ALL SELECT key_number || normalized FROM {{.Spelt}})
)
SELECT
  key_name,
  written,
  person,
  key_number IS NOT NULL AS applies,
  coalesce(as_written.follower, key_number || nullif(normalized, ''), key_number || written) AS key_value,
  coalesce(as_written.follower, after_steps.follower) IS NOT NULL AS is_in_graph
FROM {{.Spelt}}
LEFT JOIN present AS as_written ON as_written.follower = key_number || written
LEFT JOIN present AS after_steps ON after_steps.follower = key_number || normalized

{{- define "written pins" -}}
SELECT DISTINCT
  lower({{trim .Key}}) AS key_name,
  {{.Value}} AS written,
  {{.Person}} AS person
FROM {{.Table}} AS source
{{- end}}

{{- define "spelt pins" -}}
SELECT
  *,
  CASE key_name{{range .Keys}} WHEN {{literal .Name}} THEN {{template "prefix" .Number}}{{end}} END AS key_number,
  CASE key_name
{{- range .Keys}}
    WHEN {{literal .Name}} THEN {{indent 4 .Normalized}}
{{- end}}
  END AS normalized
FROM {{.Pins}}
{{- end}}

{{- define "pin as text" -}}
'(' || coalesce(key_name, '') || ', ' || coalesce(substr(written, 1, 200), '') || ', ' || coalesce(substr(person, 1, 200), '') || ')'
{{- end}}

{{- define "wrong pins" -}}
WITH
described AS (
  SELECT *, {{template "pin as text"}} AS pin
  FROM {{.Pins}}
)
SELECT {{literal (print "in " .Table ", the pin ")}} || pin || ' has an empty cell; give it a key, a value and a person' AS message
FROM described
WHERE coalesce(key_name, '') = '' OR coalesce(trim(written), '') = '' OR coalesce(trim(person), '') = ''
UNION ALL
SELECT {{literal (print "in " .Table ", the pin ")}} || pin || ' names a key that the config does not declare'
FROM described
WHERE key_name NOT IN ('', {{literals .Declared}})
UNION ALL
SELECT {{literal (print "in " .Table ", the pins ")}} || min(pin) || ' and ' || max(pin) || ' give one value two persons; keep one'
FROM described
WHERE applies AND written <> ''
GROUP BY key_value
HAVING count(DISTINCT person) > 1
{{- end}}

{{- define "review idle pins"}}SELECT 'idle pins', 0, count(*) FROM {{.}} WHERE applies AND NOT is_in_graph{{end}}
{{- define "idle pins" -}}
SELECT key_name, written, person FROM {{.}} WHERE applies AND NOT is_in_graph ORDER BY 1, 2, 3 LIMIT 5
{{- end}}
