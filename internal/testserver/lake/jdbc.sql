-- The two tables that Iceberg's JDBC catalog expects to find.
CREATE TABLE IF NOT EXISTS iceberg_tables (
  catalog_name VARCHAR,
  table_namespace VARCHAR,
  table_name VARCHAR,
  metadata_location VARCHAR,
  previous_metadata_location VARCHAR,
  PRIMARY KEY (catalog_name, table_namespace, table_name)
);
CREATE TABLE IF NOT EXISTS iceberg_namespace_properties (
  catalog_name VARCHAR,
  namespace VARCHAR,
  property_key VARCHAR,
  property_value VARCHAR,
  PRIMARY KEY (catalog_name, namespace, property_key)
);
