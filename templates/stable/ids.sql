WITH
placed AS (
  SELECT
    ids.id,
    ids.current_id AS named_before,
    is_live,
    holder.group_id AS holder_id,
    issued_at,
    coalesce(IF(holder.group_id = ids.id, holder.new_keeper, NULL), ids.key_value) AS key_value,
    keeper_key,
    keeper,
    absent_since,
    {{.Clock}} - absent_since < {{.AbsenceLimit}} AS is_awaited
  FROM {{.Kept}} AS ids
  LEFT JOIN {{.Groups}} AS holder ON holder.leader = ids.leader
)
SELECT
  placed.id,
  -- Without a keeper in the graph, a merged id follows the id that it stood for.
  coalesce(placed.holder_id, IF(placed.is_live, NULL, {{if .Patches}}IF(named.id IS NULL, placed.named_before, named.holder_id){{else}}named.holder_id{{end}})) AS current_id,
  placed.issued_at,
  CAST(coalesce({{template "name of key" (pair .Keys "placed.key_value")}}, IF(placed.is_awaited, placed.keeper_key, NULL)) AS VARCHAR) AS keeper_key,
  coalesce({{template "key text" "placed.key_value"}}, IF(placed.is_awaited, placed.keeper, NULL)) AS keeper,
  IF(placed.key_value IS NULL AND placed.is_awaited, placed.absent_since, NULL) AS absent_since,
  {{.Clock}} AS "time"
FROM placed
LEFT JOIN placed AS named ON named.id = placed.named_before
UNION ALL
SELECT group_id, group_id, {{.Clock}},
  {{template "name of key" (pair .Keys "new_keeper")}},
  {{template "key text" "new_keeper"}}, NULL, {{.Clock}}
FROM {{.Groups}}
WHERE is_new

{{- define "name of key" -}}
CASE substr({{.Second}}, 1, 2){{range .First}}
    WHEN {{template "prefix" .Number}} THEN {{literal .Name}}{{end}}
  END
{{- end}}

{{- define "ids given twice" -}}
SELECT {{literal (print "two groups would have one " .ID ", ")}} || id || '. Give a key another mask in key_masks.' AS message
FROM {{if .Patches}}(
  SELECT id FROM {{.IDs}}
  UNION ALL
  SELECT id FROM {{.All}}
  WHERE id IN (SELECT group_id FROM {{.Groups}} WHERE is_new)
) AS ids{{else}}{{.IDs}}{{end}}
GROUP BY id
HAVING count(*) > 1
UNION ALL
SELECT {{literal (print "two groups would keep one " .ID ", ")}} || group_id || ', since its _ids table has that id twice.'
FROM {{.Groups}}
WHERE NOT is_new
GROUP BY group_id
HAVING count(*) > 1
{{- end}}
