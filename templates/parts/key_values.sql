{{/* A key value is its key's number in two digits and then its text, so that it sorts by rank. */}}
{{define "prefix"}}'{{printf "%02d" .}}'{{end}}
{{define "key text"}}substr({{.}}, 3){{end}}
{{define "key number"}}CAST(substr({{.}}, 1, 2) AS INTEGER){{end}}

{{/* Makes a key value from two columns of a published table, whose keys may be numbered differently. */}}
{{define "key value" -}}
{{$between := " "}}{{if gt (len .Keys) 4}}{{$between = "\n    "}}{{end -}}
CASE {{.KeyColumn}}{{range .Keys}}{{$between}}WHEN {{.From}} THEN {{template "prefix" .To}}{{end}} END || {{.TextColumn}}
{{- end}}

{{/* The id of the group that leader_id leads, given the id's salt, and the mask that it needs. */}}
{{define "id value"}}{{idValue (include "salted leader" .) "mask"}}{{end}}
{{define "salted leader"}}{{with .}}{{literal .}} || chr(10) || {{end}}leader_id{{end}}
{{define "mask" -}}
CASE leader_ns
{{- range .}}
  WHEN {{.Number}} THEN '{{printf "%x" .Mask}}'
{{- end}}
END
{{- end}}

{{/* A lookup's columns, by position, for one that may be of a canonical or of a persistent id. */}}
{{define "lookup columns"}}
  group_id, id, id_key_type, group_first_seen_at, group_last_seen_at,
  id_first_seen_at, id_last_seen_at, id_source_table_ids, id_last_processed_at, written_at
{{end}}
