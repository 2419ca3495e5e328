-- Reads the rows of each file, so that a bad one is found before the run starts.
SELECT
  {{template "file"}}
{{- range .Times}},
  min({{name .Name}}) FILTER (WHERE CASE
    WHEN {{template "is integer" name .Name}} OR {{template "is fractional" name .Name}} THEN false
    ELSE trim({{name .Name}}) <> '' AND NOT {{template "is time" name .Name}}
  END),
  -- A time with a fraction of a tick.
  min({{name .Name}}) FILTER (WHERE CASE
    WHEN {{.MicrosecondsPerTick}} <= 1 OR NOT contains({{name .Name}}, '.') THEN false
    WHEN {{template "is fractional" name .Name}} THEN regexp_matches({{name .Name}}, '\.0*[1-9]')
    ELSE epoch_us(TRY_CAST({{isoTime (name .Name)}} AS TIMESTAMPTZ)) % {{.MicrosecondsPerTick}} <> 0
  END)
{{- end}}
{{- range $i, $key := .Keys}}{{range .Respellings}},
  min("idunify: odd {{$i}}") FILTER (WHERE regexp_full_match("idunify: odd {{$i}}", {{literal .Pattern}}))
{{- end}}{{end}}
{{- range .Orders}},
  CASE
    WHEN count({{name .}}) = 0 THEN 'empty'
    WHEN bool_and(regexp_full_match({{name .}}, '[-+]?[0-9]{1,28}')) THEN 'numbers'
    WHEN bool_and({{template "is number" name .}}) THEN 'fractions'
    WHEN bool_and({{template "is time" name .}}) FILTER (WHERE {{name .}} IS NOT NULL) THEN 'times'
  END,
  -- A cell that looks like a number, an amount or a date, one that is neither a number nor a time, and any.
  min({{name .}}) FILTER (
    WHERE regexp_full_match({{name .}}, '[-+( ]*([A-Z]{0,2}\p{Sc}|[A-Z]{3} )?[-\pZ]*[0-9][-0-9.,/:''\pZ]*(\p{Sc}|%| [A-Z]{3}|[AP]M)?\)?') OR {{template "is time" name .}}
  ),
  min({{name .}}) FILTER (WHERE NOT ({{template "is number" name .}} OR {{template "is time" name .}})),
  min({{name .}})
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
