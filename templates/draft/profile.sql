-- How full and how varied the likely identifiers and times are, and whether each time can be read.
WITH sampled AS (
  SELECT 1 AS one
{{- range $i, $column := .Identifiers}},
    {{text (name "source" .Name) .Type}} AS identifier_{{$i}}
{{- end}}
{{- range $i, $column := .Times}},
    {{text (name "source" .Name) .Type}} AS time_{{$i}}
{{- end}}
  FROM {{.Table}} AS source
  LIMIT {{.Limit}}
)
SELECT
  count(*)
{{- range $i, $column := .Identifiers}},
  count(nullif(identifier_{{$i}}, '')),
  count(DISTINCT nullif(identifier_{{$i}}, ''))
{{- end}}
{{- range $i, $column := .Times}},
  count(nullif(trim(time_{{$i}}), '')),
  count(IF(trim(time_{{$i}}) <> '' AND NOT {{finds (printf "time_%d" $i) (literal $.TimePattern)}}, 1, NULL))
{{- end}}
FROM sampled
