SELECT {{joinSorted "message" "chr(10)" "message"}} || chr(10) || 'Nothing was published.' AS message
FROM (
  SELECT subject || CASE guard
{{- if .OfSizes}}
    WHEN 'group values' THEN ' has a group of ' || CAST(found AS VARCHAR) || ' key values'
    ELSE ' has a group of ' || CAST(found AS VARCHAR) || ' emails and phones'
{{- else}}
    WHEN 'source rows' THEN ' has lost ' || CAST(found AS VARCHAR) || ' of its ' || CAST(out_of AS VARCHAR) || ' rows'
    ELSE ' would change ' || CAST(found AS VARCHAR) || ' of its ' || CAST(out_of AS VARCHAR) || ' values'
{{- end}}
  END || ', and the limit is ' || CAST(most AS VARCHAR) || '. `idunify run --dry-run` says more. If that is right, compile with '
    || {{if .OfSizes}}'--max-group-size.'{{else}}IF(guard = 'source rows', '--max-source-drop.', '--max-changed.'){{end}} AS message
  FROM {{.Findings}}
  WHERE found > most
) AS tripped
HAVING count(*) > 0

{{- define "rows for later guards" -}}
SELECT guard AS kind, subject AS name, 0 AS table_id, 0 AS key_type, CAST(0 AS BIGINT) AS group_size, recorded AS amount
FROM {{.}}
WHERE recorded > 0
{{- end}}
