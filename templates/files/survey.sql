-- Reads every row, so that a bad one is found before the run starts.
SELECT
  count(*)
{{- range .Times}},
  min({{name .}}) FILTER (WHERE trim({{name .}}) <> '' AND NOT ({{template "is integer" name .}} OR {{template "is time" name .}}))
{{- end}}
{{- range .Keys}},
  min({{name .}}) FILTER (WHERE regexp_full_match({{name .}}, '-?[0-9]([.,][0-9]+)?E\+[0-9]{2,}')),
  min({{name .}}) FILTER (WHERE {{name .}} <> trim({{name .}}, ' '))
{{- end}}
{{- range .Orders}},
  CASE
    WHEN count({{name .}}) = 0 THEN 'empty'
    WHEN bool_and(regexp_full_match({{name .}}, '[-+]?[0-9]{1,28}')) THEN 'numbers'
    WHEN bool_and({{template "is number" name .}}) THEN 'fractions'
    WHEN bool_and({{template "is time" name .}}) FILTER (WHERE {{name .}} IS NOT NULL) THEN 'times'
  END,
  -- If it compares as text though it seems to hold numbers or dates, a cell that is to blame.
  CASE WHEN bool_or(regexp_full_match({{name .}}, '[-+ ]*[0-9][-0-9.,/: ]*') OR {{template "is time" name .}}) THEN
    coalesce(min({{name .}}) FILTER (WHERE NOT ({{template "is number" name .}} OR {{template "is time" name .}})), min({{name .}}))
  END
{{- end}}
{{- if .Whole}},
  count(COLUMNS(*))
{{- end}}
FROM (
  {{indent 2 .Rows}}
)
