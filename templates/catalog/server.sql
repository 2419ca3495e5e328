{{define "catalogs"}}SELECT * FROM system.metadata.catalogs{{end}}
{{define "show catalogs"}}SHOW CATALOGS{{end}}
{{define "session"}}SHOW SESSION{{end}}

{{/* A query that has committed stays FINISHING until its client reads the result. */}}
{{define "running queries" -}}
SELECT query_id, source, state
FROM system.runtime.queries
WHERE state NOT IN ('FINISHED', 'FAILED') AND strpos(source, {{literal .}}) = 1
{{- end}}
{{define "kill query"}}CALL system.runtime.kill_query({{literal .}}, 'idunify: the run that sent this query is gone'){{end}}
{{define "set session"}}SET SESSION {{index . 0}} = {{literal (index . 1)}}{{end}}
