SELECT group_id AS {{name .ID}}, removed_at, {{.Clock}} AS "time"
FROM {{.Absent}}
WHERE {{.Clock}} - removed_at < {{.Last}}

{{- define "absent ids" -}}
WITH
earlier_ids AS (
{{- if .Listed}}
  SELECT group_id, removed_at FROM {{.Listed}} AS listed (group_id, removed_at, written_at)
{{- else}}
  SELECT CAST(NULL AS VARCHAR) AS group_id, CAST(NULL AS BIGINT) AS removed_at WHERE false
{{- end}}
{{- if .Master}}
  UNION ALL
  SELECT source.{{name .PublishedID}}, {{.Stamp}}
  FROM {{.Master}} AS source
{{- with .IsReplaced}}
  WHERE {{indent 2 .}}
{{- end}}
{{- end}}
)
SELECT group_id, max(removed_at) AS removed_at
FROM earlier_ids
WHERE group_id NOT IN (SELECT {{name .ID}} FROM {{.Fresh}})
GROUP BY group_id
{{- end}}

{{- define "no removed ids" -}}
SELECT CAST(NULL AS VARCHAR) AS {{name .ID}}, CAST(NULL AS BIGINT) AS removed_at, CAST(NULL AS BIGINT) AS "time" WHERE false
{{- end}}
