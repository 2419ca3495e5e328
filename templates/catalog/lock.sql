{{define "take lock"}}CREATE TABLE {{.Table}} (beat_at BIGINT) COMMENT {{literal .Comment}}{{end}}
{{define "heartbeat"}}INSERT INTO {{.}} SELECT {{clock}}{{end}}
{{define "last heartbeat"}}SELECT {{clock}}, coalesce(max(beat_at), 0) FROM {{.}}{{end}}
{{define "engine clock"}}SELECT {{clock}}{{end}}
{{define "beat table"}}CREATE TABLE IF NOT EXISTS {{.}} (unused BIGINT){{end}}
