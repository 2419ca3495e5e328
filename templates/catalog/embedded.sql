{{/* String dictionaries halve the file, but take longer to build than the rest of a run. */}}
{{define "embedded settings" -}}
SET GLOBAL TimeZone = 'UTC';
SET GLOBAL preserve_insertion_order = false;
SET GLOBAL disabled_compression_methods = 'dict_fsst,fsst,dictionary'
{{- end}}
{{/* Left to its estimates, DuckDB holds a whole source in memory to look up its ids, and so also shuffles its rows.
A full run's joins all have their smaller side on the right. */}}
{{define "settings of a run" -}}
SET GLOBAL disabled_optimizers = '{{if not .Incremental}}build_side_probe_side{{end}}';
SET GLOBAL max_vacuum_tasks = {{if .Compacts}}100{{else}}0{{end}}
{{- end}}
{{define "memory limit"}}SET memory_limit = {{literal .}}{{end}}
{{define "current memory limit"}}SELECT current_setting('memory_limit'){{end}}
{{define "spill folder"}}SET temp_directory = {{literal .}}{{end}}
{{define "is stored"}}SELECT path IS NOT NULL FROM duckdb_databases() WHERE database_name = {{currentCatalog}}{{end}}
{{define "current catalog"}}SELECT {{currentCatalog}}{{end}}
{{define "try function"}}SELECT {{.}}('', ''){{end}}
{{define "memory tables"}}SELECT table_name FROM duckdb_tables() WHERE database_name = {{literal .}}{{end}}
{{define "count stored"}}SELECT count(*) FROM information_schema.tables WHERE table_catalog = {{currentCatalog}}{{end}}
{{define "copy database" -}}
CHECKPOINT {{name .Catalog}};
SET memory_limit = '{{.MemoryBytes}}B';
{{- if .OnOneThread}}
SET threads = 1;
{{- end}}
ATTACH {{literal .Path}} AS idunify_copy (STORAGE_VERSION {{literal .Version}});
COPY FROM DATABASE {{name .Catalog}} TO idunify_copy;
DETACH idunify_copy
{{- end}}
{{define "abandon copy"}}DETACH DATABASE IF EXISTS idunify_copy{{end}}
