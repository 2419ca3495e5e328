-- A source, read from files.
CREATE OR REPLACE VIEW {{.View}} AS
SELECT * EXCLUDE ({{template "file"}})
{{- if .Times}} REPLACE ({{range $i, $time := .Times}}{{comma $i}}
  CASE
    WHEN {{template "is integer" name .Name}} THEN CAST({{name .Name}} AS BIGINT)
    WHEN {{template "is fractional" name .Name}} THEN CAST(floor(CAST({{name .Name}} AS DECIMAL(28, 9))) AS BIGINT)
    {{- if eq .TicksPerSecond 1}}
    ELSE CAST(floor(epoch(CAST({{isoTime (name .Name)}} AS TIMESTAMPTZ))) AS BIGINT)
    {{- else}}
    ELSE CAST(floor(CAST({{parseTime (isoTime (name .Name))}} AS DECIMAL(19, 0)) * 0.000001 * {{.TicksPerSecond}}) AS BIGINT)
    {{- end}}
  END AS {{name .Name}}{{end}}
)
{{- end}}
{{- with .Fractional}},
  CASE
    WHEN {{template "is integer" name .Name}} OR {{template "is fractional" name .Name}}
      THEN TRY_CAST(floor(CAST({{name .Name}} AS DECIMAL(28, 9)) * {{.MicrosecondsPerTick}}) AS BIGINT)
    ELSE {{parseTime (isoTime (name .Name))}}
  END AS {{name $.Microseconds}}
{{- end}}
FROM (
  {{indent 2 .Rows}}
)

{{- define "is integer"}}regexp_full_match({{.}}, ' *[-+]?([0-9]{1,18}|[1-8][0-9]{18}) *'){{end}}
{{- define "is fractional"}}regexp_full_match({{.}}, ' *[-+]?[0-9]{1,18}\.[0-9]+ *'){{end}}
{{- define "is number"}}regexp_full_match({{.}}, ' *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *'){{end}}
{{- define "is time" -}}
(regexp_full_match({{.}}, ' *[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}([T ][0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?( ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2})?))?)? *')
    AND TRY_CAST({{isoTime .}} AS TIMESTAMPTZ) IS NOT NULL)
{{- end}}
