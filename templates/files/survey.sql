-- Reads the rows of each file, so that a bad one is found before the run starts.
{{- /* CASE stands for FILTER, which is costly on the small batches of small files. */}}
SELECT
  {{template "file"}}
{{- range .Times}},
  min(CASE
    WHEN {{template "is integer" name .Name}} OR {{template "is fractional" name .Name}} THEN NULL
    WHEN trim({{name .Name}}) <> '' AND NOT {{template "is time" name .Name}} THEN {{name .Name}}
  END),
  -- Not NULL if a time has a fraction of a tick.
  min(CASE
    WHEN {{.MicrosecondsPerTick}} <= 1 OR NOT contains({{name .Name}}, '.') THEN NULL
    WHEN {{template "is fractional" name .Name}} THEN nullif(regexp_extract({{name .Name}}, '\.0*[1-9]'), '')
    WHEN epoch_us(TRY_CAST({{isoTime (name .Name)}} AS TIMESTAMPTZ)) % {{.MicrosecondsPerTick}} <> 0 THEN {{name .Name}}
  END)
{{- end}}
{{- range $i, $key := .Keys}}{{range .Respellings}},
  min(CASE WHEN "idunify: odd {{$i}}" IS NULL THEN NULL WHEN regexp_full_match("idunify: odd {{$i}}", {{literal .Pattern}}) THEN "idunify: odd {{$i}}" END)
{{- end}}{{end}}
{{- range .Orders}},
  CASE
    WHEN count({{name .}}) = 0 THEN 'empty'
    WHEN bool_and(regexp_full_match({{name .}}, '[-+]?[0-9]{1,28}')) THEN 'numbers'
    WHEN bool_and({{template "is number" name .}}) THEN 'fractions'
    WHEN bool_and({{name .}} IS NULL OR {{template "is time" name .}}) THEN 'times'
  END,
  -- A cell that looks like a number, an amount or a date, one that is neither a number nor a time, and any.
  min(CASE
    WHEN regexp_full_match({{name .}}, '[-+( ]*([A-Z]{0,2}\p{Sc}|[A-Z]{3} )?[-\pZ]*[0-9][-0-9.,/:''\pZ]*(\p{Sc}|%| [A-Z]{3}|[AP]M)?\)?') OR {{template "is time" name .}}
    THEN {{name .}}
  END),
  min(CASE WHEN NOT ({{template "is number" name .}} OR {{template "is time" name .}}) THEN {{name .}} END),
  min({{name .}})
{{- end}}
{{- range .Amounts}},
  -- The most decimal places of a number, or -1 if all are bigints, and a cell that is no number.
  max(CASE
    WHEN {{template "is integer" name .}} THEN -1
    WHEN {{template "is written number" name .}} THEN greatest(0, {{include "decimal places" (name .) | indent 6}})
  END),
  min(CASE WHEN NOT {{template "is written number" name .}} THEN coalesce(nullif({{name .}}, ''), ' ') END)
{{- end}}
{{- if .Whole}},
  count(COLUMNS(*))
{{- end}}
FROM (
  SELECT *
  {{- range $i, $key := .Keys}},
    CASE WHEN regexp_full_match({{name .Name}}, {{literal .AnyPattern}}) THEN {{name .Name}} END AS "idunify: odd {{$i}}"
  {{- end}}
  FROM (
    {{indent 4 .Rows}}
  )
  {{- if .Limit}}
  LIMIT {{.Limit}}
  {{- end}}
)
GROUP BY 1
ORDER BY 1
