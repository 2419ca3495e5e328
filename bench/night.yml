# The options that a careful user sets: a limit on shared browsers, a stable id, and a CRM that is compared whole.
name: bench
keys: [{name: member_id}, {name: email}, {name: client_id, max_links: 20}, {name: global_id}]
tables:
  - {database: bench, table: pageviews, incremental_columns: [time], key_columns: [{column: client_id, key: client_id}, {column: global_id, key: global_id}]}
  - {database: bench, table: logins, incremental_columns: [time], key_columns: [{column: email, key: email}, {column: client_id, key: client_id}]}
  - {database: bench, table: crm, key_columns: [{column: member_id, key: member_id}, {column: email, key: email}]}
canonical_ids:
  - {name: person_id, merge_by_keys: [member_id, email, client_id, global_id], merge_iterations: 49, stable: true}
master_tables:
  - name: people
    canonical_id: person_id
    attributes:
      - {name: email, source_columns: [{table: crm}, {table: logins}]}
      - {name: last_path, source_columns: [{table: pageviews, column: path}]}
