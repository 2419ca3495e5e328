{{/* What a script assumes of the source columns, and its checks of that. */}}

{{define "numbered columns" -}}
SELECT sources.table_id, lower(column_name) AS column_name, lower(data_type) AS data_type, ordinal_position, column_comment
FROM {{.Columns}} AS listed
JOIN {{.Tables}} AS sources ON sources.table_name = listed.table_name
{{- with .Hidden}}
WHERE column_name <> {{literal .}}
{{- end}}
{{- end}}

{{define "column digests" -}}
SELECT table_id, {{sha256 (joinSorted "column_name || ' ' || data_type" "','" "ordinal_position")}} AS digest
FROM {{.}}
GROUP BY table_id
{{- end}}

{{define "problem: wrong types" -}}
SELECT label || ' is ' || coalesce(data_type, 'missing') || ', which this script was not compiled for. Compile it again with --engine.' AS message
FROM {{.Expected}} AS expected
{{- if .ByPattern}}
JOIN {{.Patterns}} AS patterns ON patterns.wanted = expected.wanted
{{- end}}
LEFT JOIN {{.Columns}} AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
WHERE NOT coalesce({{if .ByPattern}}{{finds "data_type" "pattern"}}{{else}}data_type = wanted{{end}}, false)
{{- end}}

{{define "problem: type of expression" -}}
SELECT {{literal .Message}} AS message
WHERE NOT {{finds (printf "lower(%s)" (include "type of code" .)) (literal .Pattern)}}
{{- end}}

{{define "problem: unlike types" -}}
SELECT label || ' differ in type. Compile the script again with --engine.' AS message
FROM {{.Expected}} AS expected
JOIN {{.Columns}} AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
GROUP BY label
HAVING count(DISTINCT IF(data_type LIKE 'varchar%', 'varchar', data_type)) > 1
{{- end}}

{{/* `idunify load` says in a text column's comment if it compares as numbers or as times. */}}
{{define "problem: another order" -}}
SELECT label || ' compares in another way than this script was compiled for. Compile it again with --engine.' AS message
FROM {{.Expected}} AS expected
JOIN {{.Columns}} AS found ON found.table_id = expected.table_id AND found.column_name = expected.column_name
WHERE IF(column_comment LIKE {{literal (print .CommentPrefix "%")}}, column_comment, '') <> wanted
{{- if .ByPattern}} AND column_comment <> {{literal .CommentOfEmpty}}{{end}}
{{- end}}
