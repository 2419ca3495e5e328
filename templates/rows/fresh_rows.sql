WITH
fresh AS (
  SELECT * FROM {{.Source}} AS source
  WHERE {{indent 2 .Column.SQL}} > {{indent 2 .Previous}}
    AND {{indent 2 .Column.SQL}} <= {{indent 2 .New}}
{{- if .RereadsDays}}
  UNION ALL
  -- A day whose rows are not those that the last run read is read again. The bounds let the engine skip other days' files.
  SELECT * FROM {{.Source}} AS source
  WHERE {{include "is in reread day" . | indent 4}}
    AND {{indent 2 .Column.SQL}} <= {{indent 2 .Previous}}
    AND {{indent 2 .Column.SQL}} BETWEEN {{indent 2 .RereadFrom}}
      AND {{indent 2 .RereadTo}}
  UNION ALL
  -- Rows without a mark count as a day of their own.
  SELECT * FROM {{.Source}} AS source
  WHERE {{indent 2 .Column.SQL}} IS NULL AND {{template "day without time"}} IN ({{.DaysToReread}})
{{- end}}
)
SELECT {{list .Columns}}
FROM fresh AS source
