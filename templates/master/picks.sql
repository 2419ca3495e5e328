{{/* An attribute's best candidates for each group. */}}

{{define "preferred candidates" -}}
SELECT
  *,
  CASE {{.Text}}
  {{- range $i, $text := .Preferred}}
    WHEN {{literal $text}} THEN {{add $i 1}}
  {{- end}}
    ELSE {{add (len .Preferred) 1}}
  END AS preference
FROM {{.Candidates}}
{{- end}}

{{define "best rows" -}}
SELECT group_id, candidate
{{- range .Orders}}, {{if not .IsOfSource}}{{if .Descends}}max{{else}}min{{end}}({{.SQL}}) AS {{end}}{{.SQL}}{{end}}
FROM {{.Candidates}}
GROUP BY group_id, candidate{{range .Orders}}{{if .IsOfSource}}, {{.SQL}}{{end}}{{end}}
{{- end}}

{{define "ranked candidates" -}}
SELECT
  group_id,
  candidate,
  row_number() OVER (
    PARTITION BY group_id
    ORDER BY {{range $i, $order := .Orders}}{{if $i}}, {{end}}{{.SQL}}{{if .Descends}} DESC NULLS LAST{{end}}{{end}}
  ) AS place
FROM {{.Candidates}}
{{- end}}

{{define "picks of ranked" -}}
{{if .ArrayElements -}}
SELECT group_id, min_by(candidate, place, {{.ArrayElements}}) AS {{name .Column}}
FROM {{.Candidates}}
WHERE place <= {{.ArrayElements}}
GROUP BY group_id
{{- else -}}
SELECT group_id, candidate AS {{name .Column}} FROM {{.Candidates}} WHERE place = 1
{{- end}}
{{- end}}

{{define "distinct candidates" -}}
SELECT group_id, {{if eq .Text "candidate"}}candidate{{else}}min_by(candidate, place) AS candidate{{end}}, min(place) AS first_place
FROM {{.Ranked}}
GROUP BY group_id, {{.Text}}
{{- end}}

{{define "picks of distinct" -}}
SELECT group_id, min_by(candidate, first_place, {{.ArrayElements}}) AS {{name .Column}}
FROM {{.Candidates}}
GROUP BY group_id
{{- end}}

{{define "picks by sort key" -}}
SELECT
  group_id,
  min_by(candidate, {{sortKey (include "sort key operands" .Orders | printf "\n    %s\n  ")}}{{with .ArrayElements}}, {{.}}{{end}}) AS {{name .Column}}
FROM {{.Candidates}}
GROUP BY group_id
{{- end}}

{{/* This takes half the time of min_by, but only a text comes out of it just as it went in. */}}
{{define "picks of texts by sort key" -}}
SELECT
  group_id,
  {{if .Orders}}{{firstText (sortKey (include "sort key operands" .Orders | printf "\n    %s\n  ")) "candidate"}}{{else}}min(candidate){{end}} AS {{name .Column}}
FROM {{.Candidates}}
GROUP BY group_id
{{- end}}

{{define "sort key operands"}}{{range $i, $order := .}}{{if $i}},
    {{end}}{{.SQL}}, '{{if .Descends}}DESC{{else}}ASC{{end}} NULLS LAST'{{end}}{{end}}
