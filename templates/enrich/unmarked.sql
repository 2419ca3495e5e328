{{/* A source without a mark in an incremental run. */}}

{{define "whole rows then and now" -}}
SELECT {{names .Columns}}, {{name .ID}}, -1 AS idunify_gain FROM {{.Earlier}}
UNION ALL
SELECT {{names .Columns}}, NULL, 1 FROM {{.Now}}
{{- end}}

{{define "edited rows" -}}
SELECT {{names .Columns}}, max({{name .ID}}) AS {{name .ID}}, CAST(sum(idunify_gain) AS BIGINT) AS idunify_gain
FROM {{.Both}}
GROUP BY {{names .Columns}}
HAVING sum(idunify_gain) <> 0
{{- end}}

{{define "ids of other edited rows" -}}
SELECT {{name .ID}} AS group_id FROM {{.Edits}} WHERE {{name .ID}} IS NOT NULL
EXCEPT
SELECT group_id FROM {{.Touched}}
{{- end}}

{{define "ids to rewrite" -}}
SELECT group_id FROM {{.Touched}}
UNION
SELECT group_id FROM {{.Edited}}
UNION
SELECT ''
{{- end}}

{{define "lookup of rewritten ids" -}}
SELECT {{.IDColumn}}, id, id_key_type FROM {{.Found}}
UNION ALL
SELECT {{.IDColumn}}, id, id_key_type FROM {{.Lookup}} WHERE {{.IDColumn}} IN (SELECT group_id FROM {{.Edited}})
{{- end}}

{{define "has such an id or none"}}{{name .Alias}}.group_id IS NOT NULL OR {{.Leader}} IS NULL{{end}}
