{{if .MayRepeat -}}
-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
{{end -}}
INSERT INTO {{.Published}}{{with .Columns}} (
  {{names .}}
){{end}}
SELECT * FROM {{.Staged}}
{{- if .MayRepeat}}
WHERE (SELECT count(*) FROM {{.Published}})
  = (SELECT max(amount) FROM {{.Commit}} WHERE kind = 'rows before' AND name = {{literal .Name}})
{{- end}}
