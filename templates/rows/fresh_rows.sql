WITH
fresh AS (
  SELECT * FROM {{.Source}} AS source
  WHERE {{.Column.SQL}} > {{template "previous mark" .}}
    AND {{.Column.SQL}} <= {{template "new mark" .}}
{{- if .RereadsDays}}
  UNION ALL
  -- A day that has gained rows since the last run is read again. Rows without a time count as a day of their own.
  SELECT * FROM {{.Source}} AS source
  WHERE {{include "is in reread day" . | indent 4}}
    AND ({{.Column.SQL}} <= {{template "previous mark" .}}
      OR {{.Column.SQL}} IS NULL)
{{- end}}
)
SELECT {{list .Columns}}
FROM fresh AS source
