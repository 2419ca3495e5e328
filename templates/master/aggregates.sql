{{/* One value of each group's candidates. Floats are added in order, so that every run gets the same sum, and NaN wins only alone. */ -}}
SELECT group_id,
{{- if eq .Aggregate "count"}} count(*)
{{- else if eq .Aggregate "count_distinct"}} count(DISTINCT candidate)
{{- else if ne .Aggregate "sum"}}
  {{- if .IsFloat}} coalesce({{.Aggregate}}(IF({{isNaN "candidate"}}, NULL, candidate)), {{.Aggregate}}(candidate))
  {{- else}} {{.Aggregate}}(candidate)
  {{- end}}
{{- else if .IsFloat}} sum(candidate ORDER BY candidate)
{{- else if .Type}} CAST(sum(candidate) AS {{.Type}})
{{- else}} {{sumOfAny "candidate"}}
{{- end}} AS {{name .Column}}
FROM {{.Candidates}}
GROUP BY group_id
