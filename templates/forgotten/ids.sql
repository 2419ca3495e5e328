{{/* What `forget` takes out of an id's tables. */}}

{{define "former ids" -}}
WITH
former (former_id, goes_with) AS (
  VALUES (NULL, NULL){{range .}},
    ({{literal .Value}}, {{literal .GoesWith}}){{end}}
)
SELECT CAST(former_id AS VARCHAR) AS former_id, CAST(goes_with AS VARCHAR) AS goes_with FROM former WHERE former_id IS NOT NULL
{{- end}}

{{define "without former ids" -}}
SELECT * FROM {{.From}} WHERE {{.Column}} NOT IN (SELECT former_id FROM {{.Former}} WHERE goes_with = '')
{{- end}}

{{define "erased ids" -}}
SELECT DISTINCT former_id AS group_id
FROM {{.Former}}
WHERE former_id NOT IN (SELECT {{.IDColumn}} FROM {{.Lookup}} WHERE {{.IDColumn}} IN (SELECT former_id FROM {{.Former}}))
  AND (goes_with = '' OR goes_with IN (SELECT previous_id FROM {{.Changes}} WHERE kind = 'removed'))
{{- end}}

{{define "changes without erased ids" -}}
WITH
all_changes AS (
  SELECT previous_id, new_id, kind, "time" FROM {{.Published}}
  UNION ALL
  SELECT previous_id, new_id, kind, "time" FROM {{.Changes}}
)
SELECT *
FROM all_changes
WHERE previous_id NOT IN (SELECT group_id FROM {{.Erased}}) AND coalesce(new_id, '') NOT IN (SELECT group_id FROM {{.Erased}})
{{- end}}

{{define "issued without erased ids"}}SELECT * FROM {{.Issued}} WHERE id NOT IN (SELECT group_id FROM {{.Erased}}){{end}}

{{define "outcome of erasure" -}}
SELECT group_id, '', 'erased' FROM {{.Erased}}
UNION ALL
SELECT previous_id, coalesce(new_id, ''), kind FROM {{.Changes}} WHERE new_id IS NOT NULL OR previous_id NOT IN (SELECT group_id FROM {{.Erased}})
{{- end}}
