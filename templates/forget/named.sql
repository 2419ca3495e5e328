{{/* A row for each request that names something: request, key_value, group_id, and a verdict.
That is found; blocked or shared for a value or an id of several people; or changed for an id that an earlier run has replaced by group_id. */ -}}
WITH
successors AS (
{{- if .Issued}}
  SELECT id AS named_id, current_id AS group_id FROM {{.Issued}} WHERE current_id IS NOT NULL
{{- else}}
  SELECT previous_id AS named_id, new_id AS group_id FROM {{.Changes}} WHERE new_id IS NOT NULL
{{- end}}
),
hits AS (
  SELECT request, place, requests.key_value, group_id, 'found' AS verdict
  FROM {{.Values}} AS values_now
  JOIN {{.Requests}} AS requests ON requests.key_value = values_now.key_value
{{- with .Blocked}}
  UNION ALL
  SELECT request, place, requests.key_value, NULL, 'blocked'
  FROM {{.}} AS blocked
  JOIN {{$.Requests}} AS requests ON requests.key_value = blocked.key_value
{{- end}}
  UNION ALL
  SELECT request, 1, NULL, group_id, 'found'
  FROM {{.Values}} AS values_now
  JOIN {{.Requests}} AS requests ON requests.named_id = values_now.group_id
  UNION ALL
  SELECT request, 2, NULL, group_id, 'found'
  FROM successors
  JOIN {{.Requests}} AS requests ON requests.named_id = successors.named_id
{{- with .History}}
  UNION ALL
  SELECT request, 3, NULL, max_by(coalesce(new_id, ''), "time"), 'changed'
  FROM {{.}} AS changes
  JOIN {{$.Requests}} AS requests ON requests.named_id = changes.previous_id
  WHERE previous_id NOT IN (SELECT previous_id FROM {{$.Changes}}{{with $.Issued}} UNION ALL SELECT id FROM {{.}}{{end}})
  GROUP BY request
  HAVING max_by(coalesce(new_id, ''), "time") <> ''
{{- end}}
),
placed AS (
  SELECT *, min(place) OVER (PARTITION BY request) AS first_place FROM hits
),
named AS (
  SELECT request, min(key_value) AS key_value, min(group_id) AS group_id, IF(count(DISTINCT group_id) > 1, 'shared', min(verdict)) AS verdict
  FROM placed
  WHERE place = first_place
  GROUP BY request
)
SELECT request, CAST(key_value AS VARCHAR) AS key_value, group_id, CAST(verdict AS VARCHAR) AS verdict FROM named

{{- define "spellings" -}}
WITH
spellings (request, place, key_value, named_id) AS (
  VALUES{{range $i, $spelling := .}}{{comma $i}}
    ({{.Request}}, {{.Place}}, {{if .KeyValue}}{{literal .KeyValue}}, NULL{{else}}NULL, {{literal .Text}}{{end}}){{end}}
)
SELECT request, place, CAST(key_value AS VARCHAR) AS key_value, CAST(named_id AS VARCHAR) AS named_id FROM spellings
{{- end}}

{{- define "values with last times" -}}
SELECT {{template "key value" .KeyValue}} AS key_value, {{.IDColumn}} AS group_id, {{.IDColumn}}_last_seen_at AS last_seen_at
FROM {{.Lookup}}
{{- end}}

{{- define "blocked with loans" -}}
SELECT {{template "key value" .KeyValue}} AS key_value, {{if .Lends}}lent_to{{else}}CAST(NULL AS VARCHAR) AS lent_to{{end}}
FROM {{.Table}}
{{- end}}

{{- define "own ids" -}}
SELECT group_id FROM {{.Named}} WHERE verdict = 'found'
UNION
SELECT named_id FROM {{.Requests}} WHERE named_id IS NOT NULL
{{- with .Issued}}
UNION
SELECT id FROM {{.}} WHERE current_id IN (SELECT group_id FROM {{$.Named}} WHERE verdict = 'found')
{{- end}}
{{- end}}
