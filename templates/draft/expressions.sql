{{/* The SQL that a drafted config may hold. */}}

{{define "integer of double"}}CAST(TRY_CAST({{.}} AS BIGINT) AS VARCHAR){{end}}
{{define "md5 of address"}}IF({{.}} LIKE '%@%', {{md5 (printf "lower(trim(%s))" .)}}, NULL){{end}}
{{define "part of text"}}regexp_extract({{.Text}}, {{literal .Pattern}}, 1){{end}}
{{define "is not flagged"}}coalesce(lower(CAST({{name .}} AS VARCHAR)), '') NOT IN ('true', '1'){{end}}
{{define "scalar of json"}}{{jsonScalar .}}{{end}}
{{define "text with label"}}IF({{.LabelText}} = {{literal .Label}}, {{.Text}}, NULL){{end}}
