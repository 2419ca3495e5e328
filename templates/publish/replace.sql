CREATE OR REPLACE TABLE {{.Table}}
COMMENT {{literal .Comment}}
{{- with buckets .BucketColumn .Buckets}}
{{.}}
{{- end}} AS
{{.Select}}
