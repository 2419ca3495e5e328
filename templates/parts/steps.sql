{{/* The steps of `normalize`. Each mentions its text once, and may give NULL for the empty text. */}}

{{define "normalize trim"}}{{trim .Text}}{{end}}
{{define "normalize lower"}}lower({{.Text}}){{end}}
{{define "normalize digits"}}{{digits .Text}}{{end}}
{{define "normalize no_spaces"}}{{remove .Text `'[\p{Z}\p{Cc}\p{Cf}]+'`}}{{end}}
{{define "normalize alphanumeric"}}{{remove .Text `'[^\p{L}\p{M}\p{N}]+'`}}{{end}}
{{define "normalize unaccent"}}{{unaccent .Text}}{{end}}
{{define "normalize first"}}substr({{.Text}}, 1, {{.Number}}){{end}}
{{define "normalize sha256"}}{{sha256 (printf "nullif(%s, '')" .Text)}}{{end}}

{{define "normalize integer"}}{{let .Text (lambda "written" (include "whole number" .))}}{{end}}
{{define "whole number"}}IF({{finds "written" `'^''?-?[0-9]+(\.0*)?\z'`}}, regexp_extract(written, '-?[0-9]+'), written){{end}}

{{define "normalize email"}}{{let (printf "lower(%s)" (include "normalize no_spaces" .)) (lambda "address" (include "email address" .))}}{{end}}
{{define "email address" -}}
CASE
  WHEN NOT {{finds "address" `'^[^@]+@[^@]+\z'`}} THEN NULL
  WHEN split_part(address, '@', 2) NOT IN ('gmail.com', 'googlemail.com') THEN address
  ELSE nullif(replace(regexp_extract(address, '^[^+@]*'), '.', ''), '') || '@gmail.com'
END
{{- end}}

{{define "normalize phone" -}}
{{$written := printf "replace(%s, '(0)', '')" (remove .Text `'[xX#][\s\S]*'`) -}}
'+' || nullif(regexp_extract(
  {{let $written (lambda "written" (include "with calling code" .)) | indent 2}},
  '^(?:1[2-9][0-9]{9}|[2-9][0-9]{7,14})\z'
), '')
{{- end}}
{{define "with calling code" -}}
{{$digits := digits "written" -}}
CASE
  WHEN {{finds "written" `'^[^0-9]*\+'`}} THEN {{$digits}}
{{- if .IsNorthAmerican}}
  WHEN {{finds $digits `'^1[0-9]{10}\z'`}} THEN {{$digits}}
{{- end}}
  WHEN {{$digits}} LIKE '{{.ExitCode}}%' THEN substr({{$digits}}, {{add (len .ExitCode) 1}})
  ELSE '{{.Number}}' || {{if .DropsZero}}regexp_extract({{$digits}}, '^0?(.*)', 1){{else}}{{$digits}}{{end}}
END
{{- end}}

{{define "unless placeholder" -}}
IF(lower({{trim .Text}}) IN (
  {{literals .Placeholders}}
), NULL, {{.Text}})
{{- end}}

{{/* The parts of a composite key. A bar within one is escaped, so that no two lists of parts give one text. */}}
{{define "joined parts" -}}
{{range $i, $part := .}}{{if $i}}
  || '|' || {{end}}replace(replace(nullif({{indent 2 $part}}, ''), '\', '\\'), '|', '\|'){{end}}
{{- end}}
