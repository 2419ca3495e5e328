name: web
keys: [{name: email}, {name: device}]
tables:
  - {database: web, table: logins, incremental_columns: [time], key_columns: [{column: email, key: email}, {column: device, key: device}]}
canonical_ids:
  - {name: person_id, merge_by_keys: [email, device], do_not_merge_key: email}
