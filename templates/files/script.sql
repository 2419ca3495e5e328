{{/* What a script needs to read files that may have changed since it was compiled. */}}

{{/* Package sqlfiles passes over the text between these two comments when it compares scripts. */}}
{{define "per files" -}}
-- From here on, it depends on the files.
{{.}}
-- Up to here.
{{- end}}

{{/* The readers expand wildcards, so those in a name are escaped. */}}
{{define "list files" -}}
-- The files in the folder of a source, which are listed once.
SET VARIABLE {{name .Variable}} = (
  SELECT list(regexp_replace({{if .HasBackslashes}}replace(file, '\', '/'){{else}}file{{end}}, '[\[*?]', '[\0]', 'g') ORDER BY file)
  FROM glob({{literal .Pattern}})
  WHERE regexp_matches(lower(file), {{literal .Endings}}) AND NOT regexp_matches(substr(file, length({{literal .Folder}}) + 1), '[/\\][._]')
)
{{- end}}

{{define "listed files" -}}
{{if .Except}}list_filter(getvariable({{literal .Variable}}), lambda file: NOT list_contains({{template "paths" .Except}}, file))
{{- else}}getvariable({{literal .Variable}}){{end}}
{{- end}}

{{define "view of stamps"}}{{name .Catalog "main" (print "stamps of " .Alias)}}{{end}}

{{define "stamps of files" -}}
CREATE OR REPLACE VIEW {{template "view of stamps" .}} AS
SELECT CAST(list((filename, size, last_modified) ORDER BY filename) AS VARCHAR) AS stamps FROM read_blob({{.Paths}})
{{- end}}

{{define "note stamps"}}SET VARIABLE {{name (print "stamps of " .Alias)}} = (SELECT stamps FROM {{template "view of stamps" .}}){{end}}

{{define "problem: changed files" -}}
SELECT {{literal (print "a file of table " .Alias " has changed while this script read it. Nothing was published; run it again.")}} AS message
FROM {{template "view of stamps" .}}
WHERE stamps <> getvariable({{literal (print "stamps of " .Alias)}})
{{- end}}

{{define "refuse files" -}}
-- {{.Purpose}}
SELECT error(file || ' is not laid out like the files that this script was compiled for. Compile it again, or use `idunify run`.')
FROM (
  {{join "\nUNION ALL\n" .Misfits | include "per files" | indent 2}}
)
{{- end}}

{{/* Each of the rest selects the files that a reader would get wrong. */}}

{{define "misnamed files" -}}
SELECT file FROM unnest({{.Paths}}) AS listed (file)
{{- with .Endings}}
WHERE NOT regexp_matches(lower(file), {{literal .}})
{{- range $.Partitions}} OR NOT regexp_matches(file, {{literal .Pattern}}){{end}}
{{- end}}
{{- end}}

{{define "resized file"}}SELECT filename AS file FROM read_blob({{.Paths}}) WHERE size <> {{.Size}}{{end}}

{{define "squashed"}}lower(regexp_replace({{.}}, '[\x{FEFF}"\s]', '', 'g')){{end}}

{{/* Cells are read by position. With other line ends DuckDB may find no row at all, so each file has to show its header. */}}
{{define "csv misfits" -}}
SELECT filename AS file FROM read_blob({{.Paths}})
WHERE size > 0 AND filename NOT IN (
  SELECT file
  FROM (
    SELECT {{template "file"}} AS file, concat({{range $i, $name := .Columns}}{{if $i}}, '|', {{end}}{{name $name}}{{end}}{{if .IsUntidy}}, "idunify: extra"{{end}}) AS cells
    FROM read_csv(
      {{include "csv options" . | indent 4}},
      parallel = false, {{if .IsUntidy}}strict_mode = false, null_padding = true, {{else if .LineEnd}}new_line = {{literal .LineEnd}}, {{end -}}
      columns = { {{- template "csv columns" .}}{{if .IsUntidy}}, 'idunify: extra': 'VARCHAR'{{end -}} }
    )
    {{- if .IsOneFile}}
    LIMIT 1
    {{- end}}
  )
  GROUP BY file
  HAVING {{template "squashed" "first(cells)"}} IN ({{range $i, $header := .Headers}}{{if $i}}, {{end}}{{template "squashed" literal $header}}{{end}})
)
{{- end}}

{{define "json misfits" -}}
SELECT file
FROM (
  {{include "json fields" .Objects | indent 2}}
) AS fields (file, field, types)
WHERE NOT CASE field
{{- range .Fields}}
  WHEN {{literal .Name}} THEN {{with .Types}}types IS NULL OR list_has_all({{template "paths" .}}, string_split(types, ' ')){{else}}true{{end}}
{{- end}}
  ELSE false
END
{{- end}}

{{/* DuckDB would cast each file's columns to the types of the first. */}}
{{define "parquet misfits" -}}
SELECT file
FROM (
  {{include "parquet schemas" . | indent 2}}
) AS schemas (file, digest)
QUALIFY digest <> first(digest) OVER (ORDER BY file)
{{- end}}
