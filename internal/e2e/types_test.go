package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const oneTable = `{name: shop, keys: [{name: k}], canonical_ids: [{name: person_id, merge_by_keys: [k]}],
tables: [{database: "${db}", table: t, %s}]}`

// sourceCatalog is one that stores every type.
func (s *site) sourceCatalog() string {
	if s.engine.Embedded {
		return s.engine.Catalog
	}
	s.exec("CREATE SCHEMA memory.{src}")
	return "memory"
}

func TestKeysAndTimesOfEveryTypeReadAlike(t *testing.T) {
	on(t, "duckdb hive + iceberg", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		catalog := s.sourceCatalog()
		const uuid = "0b9f3c1e-5a7d-4e2b-9c1d-2f3a4b5c6d7e"
		times := []struct{ value, unit string }{
			{"CAST(-86399001 AS BIGINT)", "time_unit: milliseconds,"},
			{"DATE '1969-12-31'", ""},
			{"TIMESTAMP '1969-12-31 00:00:00.999'", ""},
			{"CAST('1969-12-31 02:00:00.999+02:00' AS TIMESTAMP WITH TIME ZONE)", ""},
		}
		keys := []string{"CAST(7 AS SMALLINT)", "CAST(8 AS DECIMAL(20, 0))", "CAST('ab' AS CHAR(5))", "CAST('" + uuid + "' AS UUID)"}
		var tables []string
		for i, time := range times {
			s.exec(fmt.Sprintf(`CREATE TABLE %s.{src}.t%d AS SELECT %s AS "time", %s AS "Key Column"`, catalog, i, time.value, keys[i]))
			tables = append(tables, fmt.Sprintf(`{catalog: %s, database: "${db}", table: t%d, %s incremental_columns: [time], key_columns: [{column: key column, key: k}]}`, catalog, i, time.unit))
		}
		s.configure("{name: shop, keys: [{name: k}], canonical_ids: [{name: person_id, merge_by_keys: [k]}], tables: [" + strings.Join(tables, ",") + "]}")
		if warnings := s.run().Warnings; kind == "hive" {
			contains(t, warnings, "which hive can't store")
		}
		same(t, "the next run", "incremental", s.run().Mode)
		seen := map[any]any{}
		for _, r := range s.read("person_id_lookup")["person_id_lookup"] {
			seen[r["id"]] = r["id_first_seen_at"]
		}
		same(t, "values and times", map[any]any{"7": -86400.0, "8": -86400.0, "ab": -86400.0, uuid: -86400.0}, seen)
		same(t, "enriched rows with an id", "1", s.value("SELECT count(person_id) FROM {out}.enriched_t3"))
	})
}

func TestTimestampsKeepTheCatalogsPrecision(t *testing.T) {
	on(t, "hive", func(t *testing.T, kind string) {
		if presto != "" {
			t.Skip("Presto has only milliseconds")
		}
		s := newSite(t, engineURL(t, kind))
		s.configure(fmt.Sprintf(oneTable, "time_column: seen, key_columns: [{column: email, key: k}]"))
		folder := filepath.Dir(s.path)
		files := newSite(t, engineURL(t, "duckdb"))
		files.exec("COPY (SELECT TIMESTAMP '2024-03-01 10:00:00.123456' AS seen, 'a' AS email) TO " + files.engine.Target.Literal(filepath.Join(folder, "t.parquet")))
		const microseconds = "--session=hive.timestamp_precision=MICROSECONDS"
		s.output("load", microseconds)
		s.output("run", microseconds)
		s.output("export", microseconds, "enriched_t", "--out", filepath.Join(folder, "out"))
		contains(t, readFile(t, filepath.Join(folder, "out", "enriched_t.csv")), "10:00:00.123456")
	})
}

func TestWrongSourcesExitTwoBeforeAnythingIsWritten(t *testing.T) {
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.exec(`CREATE TABLE {src}.t AS SELECT 1 AS "time", CAST(1 AS DOUBLE) AS amount, 'a' AS email`)
		for config, message := range map[string]string{
			fmt.Sprintf(oneTable, "key_columns: [{column: amount, key: k}]"):                                        `key column "amount" of table "t" is double`,
			fmt.Sprintf(oneTable, "key_columns: [{column: emial, key: k}]"):                                         `did you mean "email"?`,
			fmt.Sprintf(oneTable, "time_column: amount, key_columns: [{column: email, key: k}]"):                    `time column "amount"`,
			fmt.Sprintf(strings.Replace(oneTable, "table: t", "table: u", 1), "key_columns: [{column: a, key: k}]"): "there is no source table",
		} {
			s.configure(config)
			_, stderr, status := s.command("run")
			same(t, "status after "+stderr, 2, status)
			contains(t, stderr, "unify.yml:2:", message)
			same(t, "schemas", "0", s.value("SELECT count(*) FROM information_schema.schemata WHERE schema_name = '{out}'"))
		}
	})
}

func TestNamesThatLookLikeSQLStayNames(t *testing.T) {
	on(t, "duckdb + memory", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		const table, column = `"a""b'; --"`, "\"c';\n-- \"\"d\""
		s.exec("CREATE TABLE {src}." + table + " AS SELECT * FROM (VALUES ('x'), ('y'';--')) AS v (" + column + ")")
		s.configure(`{name: shop, keys: [{name: k, invalid_texts: ["y';--"]}], canonical_ids: [{name: select, merge_by_keys: [k]}],
  tables: [{database: "${db}", table: "a\"b'; --", as: from, key_columns: [{column: "c';\n-- \"d", key: k}]}],
  master_tables: [{name: table, canonical_id: select, attributes: [{name: order, source_columns: [{table: from, column: "c';\n-- \"d"}]}]}]}`)
		s.run()
		same(t, "the one attribute", "x", s.value(`SELECT max("order") FROM {out}."table"`))
		same(t, "the enriched rows", "2", s.value("SELECT count("+column+") FROM {out}.enriched_from"))
		_, stderr, status := s.command("compile")
		same(t, "status of compile", 2, status)
		contains(t, stderr, "has a control character")
	})
}
