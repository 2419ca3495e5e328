package e2e

import (
	"encoding/json"
	"fmt"
	"testing"
)

// Table i joins value i of one key to value i+1 of the next, in two rows that make two chains through all tables.
func TestAWideConfigStaysWithinTheEnginesLimits(t *testing.T) {
	const tables, keys, attributes = 200, 20, 300
	on(t, "+ duckdb hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		lists, key := map[string][]record{}, func(i int) string { return fmt.Sprint("k", i%keys) }
		var names []string
		for i := range keys {
			names, lists["keys"] = append(names, key(i)), append(lists["keys"], record{"name": key(i)})
		}
		for i := range tables {
			table := fmt.Sprint("t", i)
			rows := []row{at(1, fmt.Sprint("x", i), fmt.Sprint("x", i+1)), at(2, fmt.Sprint("y", i), fmt.Sprint("y", i+1))}
			s.exec(fmt.Sprintf("CREATE TABLE {src}.%s AS %s", table, s.selectRows([]string{"a", "b"}, rows)))
			lists["tables"] = append(lists["tables"], record{
				"database": "${db}", "table": table, "incremental_columns": []string{"time"},
				"key_columns": []record{{"column": "a", "key": key(i)}, {"column": "b", "key": key(i + 1)}},
			})
		}
		for i := range attributes {
			lists["attributes"] = append(lists["attributes"], record{"name": fmt.Sprint("a", i), "source_columns": []record{{"table": fmt.Sprint("t", i%tables), "column": "a"}}})
		}
		config, err := json.Marshal(record{
			"name": "wide", "keys": lists["keys"], "tables": lists["tables"], "canonical_ids": []record{{"name": "person_id", "merge_by_keys": names}},
			"master_tables": []record{{"name": "people", "canonical_id": "person_id", "attributes": lists["attributes"]}},
		})
		must(t, err)
		s.configure(string(config))
		result := s.run().IDs["person_id"]
		same(t, "ids and key values", []int64{2, 2 * (tables + 1)}, []int64{result.Count, result.KeyValues})
		same(t, "attributes", "y0 y199 y99", s.value("SELECT max(a0 || ' ' || a199 || ' ' || a299) FROM {out}.people"))
		same(t, "a value's tables", []any{199.0, 200.0}, s.rowWith("person_id_lookup", "id", "x199")["id_source_table_ids"].([]any))
		if kind == "duckdb" {
			s.exec("INSERT INTO {src}.t150 VALUES (3, 'x150', 'y151')")
			same(t, "ids after a bridge", int64(1), s.run().IDs["person_id"].Count)
		}
	})
}

func (s *site) rowWith(table, column, value string) record {
	s.t.Helper()
	for _, r := range s.read(table)[table] {
		if r[column] == value {
			return r
		}
	}
	s.t.Fatalf("%s has no row whose %s is %s", table, column, value)
	return nil
}
