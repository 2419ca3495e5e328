package e2e

import (
	"strings"
	"testing"
)

const eventsConfig = `name: web
keys: [{name: email}]
tables: [{catalog: iceberg, database: "${db}", table: events, key_columns: [{column: email, key: email}]}]
canonical_ids: [{name: id, merge_by_keys: [email]}]
`

func TestNestedTypesAreStoredAndExported(t *testing.T) {
	on(t, "+ hive iceberg", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.exec("CREATE SCHEMA IF NOT EXISTS iceberg.{src}", `CREATE TABLE iceberg.{src}.events AS SELECT 1 AS "time", 'a' AS email,
  ARRAY[UUID '550e8400-e29b-41d4-a716-446655440000'] AS devices,
  CAST(ROW(TIMESTAMP '2024-04-03 09:30:00.123 UTC', 2) AS ROW("sent at" TIMESTAMP(6) WITH TIME ZONE, uuid INTEGER)) AS context`)
		s.configure(eventsConfig)
		s.run()
		contains(t, s.output("export", "enriched_events", "--format=jsonl"), `"devices":["550e8400-e29b-41d4-a716-446655440000"]`, `"sent at":"2024-04-03 09:30:00.123`, `"uuid":2`)
	})
}

func TestWhatHiveCanNotTakeIsRefusedByValidate(t *testing.T) {
	on(t, "+ hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.exec("CREATE SCHEMA iceberg.{src}", `CREATE TABLE iceberg.{src}.events AS SELECT 1 AS "time", 'a' AS email, 'x' AS "city, state"`,
			`CREATE TABLE {src}.events WITH (partitioned_by = ARRAY['day']) AS SELECT 1 AS "time", 'a' AS email, '2024-04-03' AS day`)
		s.configure(eventsConfig)
		_, stderr, status := s.command("validate")
		same(t, "status", 2, status)
		contains(t, stderr, `a column named "city, state"`, "through a view")

		s.configure(strings.Replace(eventsConfig, "catalog: iceberg, ", "", 1))
		_, stderr, status = s.command("validate", "--session", "hive.query_partition_filter_required=true")
		same(t, "status", 2, status)
		contains(t, stderr, "query_partition_filter_required=false")
	})
}
