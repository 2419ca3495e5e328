CREATE OR REPLACE VIEW {{.Table}}
{{- if and can.CommentInCreate can.ViewComments}}
COMMENT {{literal .Comment}}
{{- end}}{{invokersRights}} AS
{{.Select}}

{{- define "comment on view"}}COMMENT ON VIEW {{.Table}} IS {{literal .Comment}}{{end}}
{{- define "drop view"}}DROP VIEW IF EXISTS {{.}}{{end}}
