{{/* How a source row's cells become key values, times and attribute candidates. */}}

{{define "text"}}{{text .SQL .Type}}{{end}}
{{define "stored"}}{{stored .SQL .Type}}{{end}}
{{define "seconds"}}{{if .SQL}}{{seconds .SQL .Type .TicksPerSecond}}{{else}}CAST(NULL AS BIGINT){{end}}{{end}}

{{define "normalize trim"}}{{trim .}}{{end}}
{{define "normalize lower"}}lower({{.}}){{end}}
{{define "normalize digits"}}{{digits .}}{{end}}

{{define "not listed"}}{{.Text}} NOT IN ({{range $i, $text := .Texts}}{{if $i}}, {{end}}{{literal $text}}{{end}}){{end}}
{{define "matches"}}{{matches .Text .Pattern}}{{end}}
{{define "exclusion join"}}LEFT JOIN {{.Table}} AS {{.Alias}} ON {{.Alias}}.excluded = {{.Value}}{{end}}
{{define "not excluded"}}{{.Alias}}.excluded IS NULL{{end}}

{{define "prefixed"}}{{template "prefix" .Number}} || {{.Text}}{{end}}
{{define "valid key value" -}}
{{if .Conditions -}}
CASE WHEN {{.Text}} <> '' AND {{join " AND " .Conditions}} THEN {{template "prefixed" .}} END
{{- else -}}
{{template "prefix" .Number}} || nullif({{.Text}}, '')
{{- end}}
{{- end}}

{{/* The key value of smallest rank. It takes the values of each key, best key first. */}}
{{define "leader" -}}
{{if gt (len .) 1}}coalesce({{end -}}
{{range $i, $values := .}}{{if $i}}, {{end}}{{if gt (len .) 1}}{{least (join ", " .)}}{{else}}{{index . 0}}{{end}}{{end -}}
{{if gt (len .) 1}}){{end -}}
{{end}}

{{define "mark"}}CAST({{.Text}} AS {{.Type}}){{end}}
{{define "mark of script"}}(SELECT max(mark) FROM {{.Marks}} WHERE table_id = {{.Number}}){{end}}
{{define "previous mark of script" -}}
(SELECT coalesce(max(detail), {{literal .Earliest}}) FROM {{.State}} WHERE kind = 'mark' AND table_id = {{.Number}})
{{- end}}
{{define "new rows"}}{{with .After}}{{$.Time}} > {{.}} AND {{end}}{{.Time}} <= {{.UpTo}}{{end}}
{{define "all rows"}}({{.Time}} <= {{.UpTo}} OR {{.Time}} IS NULL){{end}}

{{define "order as number"}}CAST({{.SQL}} AS {{.Type}}){{end}}
{{define "order as time"}}{{micros .SQL}}{{end}}
{{define "order text as time"}}{{parseTime (isoTime .SQL)}}{{end}}
{{define "order seconds as time"}}({{.SQL}}) * 1000000{{end}}
