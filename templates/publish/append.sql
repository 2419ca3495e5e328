{{if .MayRepeat -}}
-- Adds the new rows, unless the table no longer has the rows that it had: then they are in already.
{{end -}}
{{if .AsMerge -}}
-- Of two merges at once, one fails, whereas two inserts would both go through.
MERGE INTO {{.Published}} AS published
USING (
  SELECT * FROM {{.Staged}}
  WHERE {{include "has rows before" . | indent 2}}
) AS fresh ON false
WHEN NOT MATCHED THEN INSERT (
  {{names .Columns}}
) VALUES ({{range $i, $name := .Columns}}{{comma $i}}
  fresh.{{name $name}}{{end}}
)
{{- else -}}
INSERT INTO {{.Published}}{{with .Columns}} (
  {{names .}}
){{end}}
SELECT * FROM {{.Staged}}
{{- if .MayRepeat}}
WHERE {{template "has rows before" .}}
{{- end}}
{{- end}}

{{- define "has rows before" -}}
(SELECT count(*) FROM {{.Published}})
  = (SELECT max(amount) FROM {{.Commit}} WHERE kind = 'rows before' AND name = {{literal .Name}})
{{- end}}

{{- define "with rows added"}}SELECT * FROM {{.Published}}
UNION ALL
SELECT * FROM {{.Staged}}{{end}}

{{- define "with one copy less"}}SELECT * FROM {{.Published}}
EXCEPT ALL
SELECT * FROM {{.Staged}}{{end}}
