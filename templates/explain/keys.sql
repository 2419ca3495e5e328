SELECT key_name FROM {{.}} ORDER BY key_type
