CREATE TABLE {{if .IfAbsent}}IF NOT EXISTS {{end}}{{.Table}}
{{- if and .Comment can.CommentInCreate}}
COMMENT {{literal .Comment}}
{{- end}}
{{- with buckets .BucketColumn .Buckets}}
{{.}}
{{- end}} AS
{{.Select}}
