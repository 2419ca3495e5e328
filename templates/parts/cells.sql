{{/* How a source row's cells become texts, times and key values. */}}

{{define "text"}}{{text .SQL .Type}}{{end}}
{{define "stored"}}{{stored .SQL .Type}}{{end}}
{{define "seconds"}}{{if .Exists}}{{seconds .SQL .Type .TicksPerSecond}}{{else}}CAST(NULL AS BIGINT){{end}}{{end}}
{{define "aliased"}}{{.SQL}}{{if .Renames}} AS {{name .Name}}{{end}}{{end}}

{{/* A time as text is a number of ticks, or ISO 8601. */}}
{{define "micros of written time" -}}
CASE
  WHEN {{finds .SQL `'^ *-?[0-9]+(\.[0-9]*)? *\z'`}} THEN CAST(CAST(trim({{.SQL}}) AS DECIMAL(26, 6)) * {{.MicrosPerTick}} AS BIGINT)
  WHEN trim({{.SQL}}) <> '' THEN {{parseTime (isoTime .SQL)}}
END
{{- end}}

{{define "is set"}}{{.}} IS NOT NULL{{end}}
{{define "is not empty"}}{{.}} <> ''{{end}}
{{define "not listed"}}{{.Text}} NOT IN ({{literals .Texts}}){{end}}
{{define "matches"}}{{matches .Text .Pattern}}{{end}}

{{/* These are joins rather than NOT IN, so that their conditions may stand in another join's ON. */}}
{{define "join list"}}LEFT JOIN {{.Table}} AS {{name .Alias}} ON {{name .Alias}}.invalid_text = {{.Text}}{{end}}
{{define "not in joined list"}}{{name .Alias}}.invalid_text IS NULL{{end}}
{{define "join blocked" -}}
LEFT JOIN {{.Table}} AS {{name .Alias}}
  ON {{name .Alias}}.id_key_type = {{.KeyNumber}} AND {{name .Alias}}.id = {{.Text}}
{{- end}}
{{define "is blocked"}}{{name .Alias}}.id IS NOT NULL{{end}}
{{define "not blocked"}}{{name .Alias}}.id IS NULL{{end}}

{{define "nonempty key value"}}{{template "prefix" .KeyNumber}} || nullif({{.Text}}, ''){{end}}
{{define "valid key value" -}}
CASE
  WHEN {{join "\nAND " .Conditions | indent 4}}
  THEN {{template "prefix" .KeyNumber}} || {{.Text}}
END
{{- end}}

{{/* The key value of smallest rank: the least value of the best key that has one. */}}
{{define "least value"}}{{least (list .)}}{{end}}
{{define "least element"}}{{arrayMin .}}{{end}}
{{define "one array"}}{{with .Scalars}}ARRAY[{{list .}}]{{end}}{{range $i, $array := .Arrays}}{{if or $i $.Scalars}} || {{end}}{{$array}}{{end}}{{end}}
{{define "first value"}}coalesce({{list .}}){{end}}
{{define "first value, by lines"}}coalesce(
  {{join ",\n" . | indent 2}}
){{end}}
