package e2e

import (
	"strings"
	"testing"
)

func TestATableWithoutAMarkHasOnlyItsEditedPeoplesRowsWritten(t *testing.T) {
	on(t, "duckdb iceberg + lake/delta", func(t *testing.T, kind string) {
		s := newLoginsSite(t, engineURL(t, kind))
		s.configure(strings.Replace(loginsConfig, "table: visits, incremental_columns: [time],", "table: visits,", 1))
		columns := []string{"device", "note"}
		s.put("visits", columns, []row{
			at(1, "d1", "quiet"), at(2, "d5", "typo"), at(3, "d3", "twice"), at(3, "d3", "twice"), at(4, "", "nobody"), at(5, "d8", "moves"), at(6, "d7", "goes"),
		})
		s.run()
		// Delta writes anew each file that loses a row, so there only the table's folder stays.
		place := map[string]string{"duckdb": "rowid", "iceberg": `"$path"`, "lake/delta": `regexp_replace("$path", '/[^/]*$')`}[kind]
		placeOfQuietRow := "SELECT CAST(" + place + " AS VARCHAR) FROM {out}.enriched_visits WHERE note = 'quiet'"
		before := s.value(placeOfQuietRow)

		s.put("visits", columns, []row{
			at(4, "", "nobody"), at(4, "", "nobody"), at(2, "d5", "mended"), at(3, "d3", "twice"), at(5, "d2", "moves"), at(1, "d1", "quiet"),
		})
		summary := s.run()
		same(t, "mode and rows", []any{"incremental", int64(6)}, []any{summary.Mode, summary.Tables["visits"].Rows})
		same(t, "the place of a row that no edit reaches", before, s.value(placeOfQuietRow))
		same(t, "profiles written after an edit of a column that the config does not name", "0",
			s.value("SELECT count(*) FROM {out}.people JOIN {out}.person_id_lookup ON canonical_id = person_id WHERE id = 'd5' AND people.time > (SELECT min(time) FROM {out}.person_id_keys)"))

		names := []string{"enriched_visits", "person_id_lookup", "people"}
		patched := s.latest(s.clock, names...)
		s.run(fullRefresh)
		same(t, "tables after a full run", patched, s.latest(s.clock, names...))
	})
}
