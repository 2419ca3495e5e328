package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/run"
)

// markForm is how a table tells new rows from old: by its time, or by a further column, "received", of some type.
type markForm int

const (
	byTime markForm = iota
	byInteger
	byTimestamp
	byDate
	byText
	markFormCount
)

const (
	aDay         = 86400
	receivedLate = 40_000 // seconds after its time
)

// receivedSQL computes the column from a row's time.
func (s *site) receivedSQL(form markForm) string {
	seconds := fmt.Sprintf(`("time" + %d)`, receivedLate)
	timestamp := fmt.Sprintf("date_add('second', %s, TIMESTAMP '1970-01-01 00:00:00')", seconds)
	if s.engine.Embedded {
		timestamp = fmt.Sprintf("make_timestamp(%s * 1000000)", seconds)
	}
	return map[markForm]string{
		byInteger: seconds, byTimestamp: timestamp, byDate: "CAST(" + timestamp + " AS DATE)", byText: "CAST(" + timestamp + " AS VARCHAR)",
	}[form]
}

// selectOf selects some rows of a world's table.
func (s *site) selectOf(t *table, rows []row) string {
	if t.mark == byTime {
		return s.selectRows(t.columns(), rows)
	}
	return fmt.Sprintf("SELECT *, %s AS received FROM (%s) AS timed", s.receivedSQL(t.mark), s.selectRows(t.columns(), rows))
}

// putTable replaces a world's table by its rows as they are now.
func (s *site) putTable(t *table) {
	s.t.Helper()
	s.exec("DROP TABLE IF EXISTS {src}."+t.name, "CREATE TABLE {src}."+t.name+" AS "+s.selectOf(t, t.rows))
}

func TestANightLeavesUntouchedGroupsAlone(t *testing.T) {
	const child = "{name: parent_id, merge_by_keys: [device]}\n  - {name: person_id, merge_by_canonical_ids: [parent_id], "
	for name, yaml := range map[string]string{
		"plain":            loginsConfig,
		"stable with pins": pinnedConfig,
		"do not merge":     strings.Replace(loginsConfig, "merge_by_keys:", "do_not_merge_key: email, merge_by_keys:", 1),
		"lending":          strings.Replace(loginsConfig, "{name: device}", "{name: device, max_links: 2, when_blocked: latest}", 1),
		"a parent":         strings.Replace(loginsConfig, "{name: person_id, ", child, 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newLoginsSite(t, engineURL(t, "duckdb"))
			s.configure(yaml)
			s.put("visits", []string{"device"}, nil)
			s.pin()
			s.put("logins", []string{"email", "device"}, []row{at(1, "expires", "d1"), at(2*aDay, "quiet", "d2"), at(3*aDay, "busy", "d3")})
			first := fmt.Sprint(s.clock.Unix())
			s.run()
			s.exec("DELETE FROM {src}.logins WHERE time = 1", fmt.Sprintf("INSERT INTO {src}.logins VALUES (%d, 'busy', 'd4')", 4*aDay))
			same(t, "mode", "incremental", s.run().Mode)
			same(t, "values that were not written again", "d2,quiet", s.value("SELECT string_agg(id, ',' ORDER BY id) FROM {out}.person_id_lookup WHERE time = "+first))
			same(t, "profiles that were not", "1 of 2", s.value("SELECT count(*) FILTER (time = "+first+") || ' of ' || count(*) FROM {out}.people"))
		})
	}
}

func TestAMarkThatIsNoTimeStopsNothing(t *testing.T) {
	s := newLoginsSite(t, engineURL(t, "duckdb"))
	s.put("visits", []string{"device"}, nil)
	s.exec(`CREATE OR REPLACE TABLE {src}.logins AS SELECT 1::BIGINT AS time, 'a' AS email, 'd1' AS device, 'batch one' AS batch, 1.5::DOUBLE AS weight`)
	s.configure(strings.Replace(loginsConfig, "incremental_columns: [time]", "incremental_columns: [batch]", 1))
	s.run()
	s.exec(`INSERT INTO {src}.logins VALUES (2, 'b', 'd2', 'batch two', 2.5)`)
	summary := s.run()
	same(t, "mode and ids", []any{"incremental", int64(2)}, []any{summary.Mode, summary.IDs["person_id"].Count})

	s.configure(strings.Replace(loginsConfig, "incremental_columns: [time]", "incremental_columns: [weight]", 1))
	must(t, s.send(s.blindScript(compiler.Options{})))
	contains(t, s.run().Reason, "the incremental column of table logins is double")
	_, warnings, _ := s.command("validate")
	contains(t, warnings, "every run will be full")
}

func TestEachTablesRowsAreCountedAndGuarded(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newLoginsSite(t, engineURL(t, kind))
		counts := func(summary *run.Summary) []int64 {
			counted := summary.Tables["logins"]
			return []int64{counted.Rows, counted.NewRows, counted.RowsWithoutID["person_id"]}
		}
		rows := []row{at(1, "a", "d1"), at(2, "b", "d2"), at(3, "c", "d3"), at(aDay, "", "")}
		s.put("logins", []string{"email", "device"}, rows)
		same(t, "rows, new rows and rows without an id", []int64{4, 4, 1}, counts(s.run()))
		same(t, "the same on a quiet night", []int64{4, 0, 1}, counts(s.run()))
		before := s.everything()

		s.put("logins", []string{"email", "device"}, []row{rows[3], at(2*aDay, "e", "d5")})
		_, err := s.try(func(o *run.Options) { o.MaxSourceDrop = new(49.9) })
		contains(t, err, "table logins has 2 rows, and had 4", "--max-source-drop 49.9", "Nothing was published")
		same(t, "tables", before, s.everything())
		summary := s.run()
		same(t, "the same after rows came and went", []int64{2, 1, 1}, counts(summary))
		contains(t, s.output("status", "--json"), `"tables":{"logins":{"rows":2,"new_rows":1,"rows_without_id":{"person_id":1}}`)
	})
}
