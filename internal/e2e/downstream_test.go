package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/transfer"
)

// downstream is another system's copy of a master table, which it keeps by the manual's recipe.
type downstream struct {
	master string
	rows   map[string]record
	// cursor is the greatest changed_at or removed_at that it has taken.
	cursor int64
	later  laterRows
}

// laterRows gives, as JSON Lines, the rows of a table whose column is later than a cursor.
type laterRows func(s *site, table, column string, cursor int64) string

func exported(s *site, table, _ string, cursor int64) string {
	return s.output("export", table, "--changed-since", fmt.Sprint(cursor), "--format", "jsonl")
}

func selected(s *site, table, column string, cursor int64) string {
	schema := run.OutputSchema(s.engine, s.config, s.schema)
	columns, err := s.engine.Columns(s.t.Context(), schema, []string{table})
	must(s.t, err)
	var lines strings.Builder
	later := fmt.Sprintf("(SELECT * FROM %s WHERE %s > %d)", schema.Table(table), column, cursor)
	must(s.t, transfer.Table{Engine: s.engine, SQL: later, Columns: columns[table]}.WriteJSONLines(s.t.Context(), &lines))
	return lines.String()
}

func newDownstream(master string, later laterRows) *downstream {
	return &downstream{master: master, rows: map[string]record{}, later: later}
}

// sync takes what has changed, and must then equal the master.
func (d *downstream) sync(s *site, after string) {
	s.t.Helper()
	since := d.cursor
	take := func(table, column string, apply func(id string, r record)) {
		for decoder := json.NewDecoder(strings.NewReader(d.later(s, table, column, since))); decoder.More(); {
			var r record
			must(s.t, decoder.Decode(&r))
			d.cursor = max(d.cursor, int64(r[column].(float64)))
			apply(s.idIn(r), r)
		}
	}
	take(d.master, "changed_at", func(id string, r record) { d.rows[id] = r })
	take(d.master+"_removed", "removed_at", func(id string, _ record) { delete(d.rows, id) })
	same(s.t, "the copy of "+d.master+" after "+after, profilesOf(s.read(d.master)[d.master]), profilesOf(slices.Collect(maps.Values(d.rows))))
}

// idIn is the id in a row of a master, or of its removed ids.
func (s *site) idIn(r record) string {
	for _, id := range s.config.IDs {
		if value, isThere := r[id.Name].(string); isThere {
			return value
		}
	}
	s.t.Fatalf("%v has no id", r)
	return ""
}

// profilesOf leaves out the clock of the run that wrote each row, and the empty attributes, which a copy need not have.
func profilesOf(records []record) tables {
	all := tables{}
	for _, r := range records {
		r = maps.Clone(r)
		maps.DeleteFunc(r, func(column string, cell any) bool {
			elements, isArray := cell.([]any)
			return column == "time" || cell == nil || isArray && len(elements) == 0
		})
		all.add("profiles", r)
	}
	return all
}

var syncedConfig = strings.Replace(loginsConfig, "name: people,", "name: people, changed_at: true,", 1)

func TestACopyFollowsConfigChangesAndClocksThatStandOrGoBack(t *testing.T) {
	s, other := siteBeforeNight(t, "duckdb", 1), newDownstream("people", exported)
	s.configure(syncedConfig)
	clock := s.clock
	step := func(name string, command func()) {
		t.Helper()
		s.clock = clock
		command()
		other.sync(s, name)
	}
	step("the first run", func() { s.run() })
	s.night(2)
	step("a run in the same second", func() { s.run(keepPrevious) })
	rollBack := func() {
		_, err := s.rollBack()
		must(t, err)
	}
	step("a rollback in that second", rollBack)
	clock = clock.AddDate(0, 0, -1)
	step("a script with an earlier clock", func() { must(t, s.send(s.blindScript(compiler.Options{}))) })
	step("an erasure", func() { s.output("forget", "email=g", "--yes", "--now", fmt.Sprint(clock.Unix())) })
	for _, change := range []struct{ name, yaml string }{
		{"a new salt", strings.Replace(syncedConfig, "merge_by_keys", "salt: pepper, merge_by_keys", 1)},
		{"a new name of an id", strings.ReplaceAll(strings.Replace(syncedConfig, "[email, device]", "[device, email]", 1), "person_id", "customer_id")},
		{"other attributes", strings.Replace(syncedConfig, "name: devices, array_elements: 3", "name: device", 1)},
	} {
		s.configure(change.yaml)
		step(change.name, func() { s.run(keepPrevious, func(o *run.Options) { o.Prune = true }) })
		s.configure(syncedConfig)
		step("the rollback of "+change.name, rollBack)
	}
}

func TestAnAttributeThatNobodyHasChangesNoProfile(t *testing.T) {
	on(t, "duckdb + hive iceberg", func(t *testing.T, kind string) {
		s := newLoginsSite(t, engineURL(t, kind))
		s.configure(strings.Replace(syncedConfig, "name: devices, array_elements: 3, source_columns: [{table: logins, column: device}]", "name: fax, source_columns: [{table: logins}]", 1))
		s.put("logins", []string{"email", "device", "fax"}, []row{{new(int64(1)), []*string{new("a"), new("d1"), nil}}})
		first := fmt.Sprint(s.clock.Unix())
		s.run()
		s.run(fullRefresh)
		same(t, "the latest changed_at", first, s.value("SELECT CAST(max(changed_at) AS VARCHAR) FROM {out}.people"))
	})
}
