-- A source, read from files.
CREATE OR REPLACE VIEW {{.View}} AS
{{- if .Times}}
SELECT * REPLACE ({{range $i, $time := .Times}}{{comma $i}}
  CASE
    WHEN {{template "is integer" name .Name}} THEN CAST({{name .Name}} AS BIGINT)
    ELSE CAST(floor(epoch(CAST({{isoTime (name .Name)}} AS TIMESTAMPTZ))) AS BIGINT){{if ne .TicksPerSecond 1}} * {{.TicksPerSecond}}{{end}}
  END AS {{name .Name}}{{end}}
)
FROM (
  {{indent 2 .Rows}}
)
{{- else}}
{{.Rows}}
{{- end}}

{{- define "is integer"}}regexp_full_match({{.}}, ' *[-+]?[0-9]{1,18} *'){{end}}
{{- define "is number"}}regexp_full_match({{.}}, ' *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *'){{end}}
{{- define "is time" -}}
(regexp_full_match({{.}}, ' *[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}([T ][0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?( ?(Z|UTC|[-+][0-9]{2}(:?[0-9]{2})?))?)? *')
    AND TRY_CAST({{isoTime .}} AS TIMESTAMPTZ) IS NOT NULL)
{{- end}}
