-- {{.Alias}}
SELECT
  {{.Number}} AS table_id,
  {{template "utc day" .}} AS utc_day,
{{- if .TellsNewRows}}
  IF({{.Column.SQL}} > {{.Previous}}, 1, 0) AS is_new,
{{- end}}
  count(*) AS row_count,
  {{include "checksum" .Hashed | indent 2}} AS checksum,
  {{template "oldest mark" .}} AS oldest,
  {{template "newest mark" .}} AS newest
FROM {{.Source}} AS source
GROUP BY 2{{if .TellsNewRows}}, 3{{end}}

{{- define "checksum"}}{{with .}}{{sumOfHashes .}}{{else}}CAST(NULL AS DECIMAL(38, 0)){{end}}{{end}}
{{- define "hashable"}}{{hashable .SQL .Type}}{{end}}

{{- define "newest of new rows" -}}
-- {{.Alias}}
SELECT {{.Number}} AS table_id, {{template "newest mark" .}} AS newest
FROM {{.Source}} AS source
WHERE {{.Column.SQL}} > {{.Previous}}
{{- end}}
