{{/* What the explorer asks about changes of ids. */}}

{{define "changes of run" -}}
SELECT kind, previous_id, coalesce(new_id, ''), count(*) OVER ()
FROM {{.Table "changes"}}
WHERE "time" = {{.Clock}}
ORDER BY CASE kind WHEN 'split' THEN 1 WHEN 'merge' THEN 2 WHEN 'rename' THEN 3 ELSE 4 END, previous_id, new_id
LIMIT {{.Limit}}
{{- end}}

{{define "successors of id" -}}
SELECT "time", kind, previous_id, coalesce(new_id, '')
FROM {{.Table "changes"}}
WHERE previous_id = {{literal .Previous}}
ORDER BY "time" DESC, new_id
LIMIT {{.Limit}}
{{- end}}
