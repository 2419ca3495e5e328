-- What the key numbers stand for.
SELECT key_type, CAST(key_name AS VARCHAR) AS key_name, {{.Now}} AS "time"
FROM (VALUES {{range $i, $key := .Keys}}{{if $i}}, {{end}}({{add $i 1}}, {{literal .Name}}){{end}}) AS names (key_type, key_name)
