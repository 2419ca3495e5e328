WITH
{{- if .Patches}}
ids AS (
  SELECT id, current_id, coalesce(current_id = id, false) AS is_live, issued_at, keeper_key, keeper, absent_since FROM {{.Issued}}
)
{{- else}}
last_ids AS (
  SELECT group_id, max(written_at) AS written_at FROM {{.Earlier}} GROUP BY group_id
),
-- Rows that are older than the last full run are from before `stable` was turned off, so their keepers say nothing.
issued AS (
  SELECT *, coalesce("time" < (SELECT max(written_at) FROM {{.Earlier}}), false) AS is_outdated
  FROM {{.Issued}}
),
-- An id of the last run that has no row yet enters as live, issued now, and without a keeper.
ids AS (
  SELECT
    coalesce(issued.id, last_ids.group_id) AS id,
    current_id,
    last_ids.group_id IS NOT NULL OR coalesce(current_id = issued.id AND NOT is_outdated, false) AS is_live,
    coalesce(issued_at, {{.Clock}}) AS issued_at,
    IF(is_outdated, NULL, keeper_key) AS keeper_key,
    IF(is_outdated, NULL, keeper) AS keeper,
    IF(is_outdated, NULL, absent_since) AS absent_since
  FROM issued
  FULL JOIN last_ids ON last_ids.group_id = issued.id
)
{{- end}}
SELECT ids.*, held.key_value, held.leader
FROM {{.Held}} AS held
RIGHT JOIN ids ON held.key_value = {{template "number of keeper" .Keys}} || keeper

{{- define "ids within reach" -}}
SELECT * FROM {{.All}}
WHERE current_id IN (SELECT group_id FROM {{.Touched}}) OR absent_since IS NOT NULL
{{- end}}

{{- define "number of keeper" -}}
CASE keeper_key{{range .}}{{if gt (len $) 4}}
  {{else}} {{end}}WHEN {{literal .Name}} THEN {{template "prefix" .Number}}{{end}} END
{{- end}}

{{- define "held values" -}}
SELECT
  {{template "key value" .Follower}} AS key_value,
  {{if .HasClaims}}min({{template "key value" .Leader}}){{else}}{{template "key value" .Leader}}{{end}} AS leader
FROM {{.Graph}}
{{- if .HasClaims}}
GROUP BY follower_ns, follower_id
{{- end}}
{{- end}}

{{- define "earlier values" -}}
SELECT key_value, group_id, (SELECT max("time") FROM {{.KeyList}}) AS written_at FROM {{.Owners}}
{{- end}}
