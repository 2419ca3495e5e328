{{/* Every cell leaves the engine as text, so that no driver's types come between. */}}
{{define "as texts"}}SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{text (name .Name) .Type}}{{end}} FROM {{.Table}}{{end}}

{{/* The file exists, with the mode that it must have. */}}
{{define "copy to parquet"}}COPY {{.Table}} TO {{literal .Path}} (FORMAT parquet, USE_TMP_FILE false){{end}}

{{define "first parquet column"}}SELECT column_name FROM (DESCRIBE FROM read_parquet({{literal .}})) LIMIT 1{{end}}

{{define "create source" -}}
CREATE TABLE {{.Table}} ({{range $i, $column := .Columns}}{{comma $i}}
  {{name .Name}} {{.Type}}{{if and can.CommentInCreate .Comment}} COMMENT {{literal .Comment}}{{end}}{{end}}
)
{{- end}}

{{define "comment on column"}}COMMENT ON COLUMN {{.Table}}.{{name .Name}} IS {{literal .Comment}}{{end}}

{{define "insert columns"}}INSERT INTO {{.Table}} SELECT {{names .Columns}} FROM {{.From}}{{end}}

{{define "insert texts" -}}
INSERT INTO {{.Table}}
SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{fromText (printf "CAST(c%d AS VARCHAR)" $i) .Type}}{{end}}
FROM (VALUES
{{join ",\n" .Rows}}
) AS cells ({{range $i, $column := .Columns}}{{if $i}}, {{end}}c{{$i}}{{end}})
{{- end}}

{{define "loadable"}}(SELECT {{range $i, $column := .Columns}}{{if $i}}, {{end}}{{portable (name .Name) .Type}} AS {{name .Name}}{{end}} FROM {{.Table}}){{end}}

{{define "changed since"}}(SELECT * FROM {{.Table}} WHERE {{name .Column}} > {{.Seconds}}){{end}}
