{{/* Each of these removes the files that no version of a table has needed for some time. */}}
{{define "expire snapshots"}}ALTER TABLE {{.Table}} EXECUTE expire_snapshots(retention_threshold => '{{.Seconds}}s'){{end}}
{{define "remove orphan files"}}ALTER TABLE {{.Table}} EXECUTE remove_orphan_files(retention_threshold => '{{.Seconds}}s'){{end}}
{{define "vacuum"}}CALL system.vacuum({{literal .Schema}}, {{literal .Name}}, '{{.Seconds}}s'){{end}}
