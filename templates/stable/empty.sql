{{/* What a first run has in place of the last run's tables. */}}

{{define "no issued ids" -}}
SELECT CAST(NULL AS VARCHAR) AS id, CAST(NULL AS VARCHAR) AS current_id, CAST(NULL AS BIGINT) AS issued_at,
  CAST(NULL AS VARCHAR) AS keeper_key, CAST(NULL AS VARCHAR) AS keeper, CAST(NULL AS BIGINT) AS absent_since, CAST(NULL AS BIGINT) AS "time"
WHERE false
{{- end}}

{{define "no earlier values" -}}
SELECT CAST(NULL AS VARCHAR) AS key_value, CAST(NULL AS VARCHAR) AS group_id, CAST(NULL AS BIGINT) AS written_at
WHERE false
{{- end}}

{{define "empty graph" -}}
SELECT CAST(NULL AS VARCHAR) AS follower_id, 0 AS follower_ns, CAST(NULL AS VARCHAR) AS leader_id, 0 AS leader_ns
WHERE false
{{- end}}

{{define "empty lookup" -}}
SELECT CAST(NULL AS VARCHAR) AS group_id, CAST(NULL AS VARCHAR) AS id, 0 AS id_key_type, 0 AS group_first_seen_at, 0 AS group_last_seen_at,
  0 AS id_first_seen_at, 0 AS id_last_seen_at, 0 AS id_source_table_ids, 0 AS id_last_processed_at, 0 AS "time"
WHERE false
{{- end}}

{{define "empty keys" -}}
SELECT 0 AS key_type, CAST(NULL AS VARCHAR) AS key_name, CAST(NULL AS BIGINT) AS "time"
WHERE false
{{- end}}
