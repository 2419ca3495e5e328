package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/run"
)

// forSeeds gives each seed a site with a random world on it.
func forSeeds(t *testing.T, kind string, from, count int, test func(t *testing.T, s *site, w *world)) {
	t.Helper()
	for seed := from; seed < from+count; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s, w := newSite(t, engineURL(t, kind)), newWorld(seed)
			s.configure(w.yaml())
			for _, table := range w.tables {
				s.putTable(table)
			}
			test(t, s, w)
		})
	}
}

func (s *site) matches(want tables, clock time.Time) {
	s.t.Helper()
	same(s.t, "tables", want, s.latest(clock, slices.Collect(maps.Keys(want))...))
}

func classic(o *run.Options)     { o.Classic = true }
func fullRefresh(o *run.Options) { o.FullRefresh = true }

func TestFullRunsAgreeWithUnionFind(t *testing.T) {
	on(t, "duckdb + hive iceberg", func(t *testing.T, kind string) {
		forSeeds(t, kind, 0, tries(kind, 12, 1), func(_ *testing.T, s *site, w *world) {
			clock := s.clock
			s.run()
			s.matches(w.expected(nil, true), clock)
			clock = s.clock
			s.run(classic, fullRefresh)
			s.matches(w.expected(w.solve(), true), clock)
		})
	})
}

// editable is one of a table's rows, whose cells no other row shares.
func (w *world) editable(t *table) *row {
	r := &t.rows[w.random.IntN(len(t.rows))]
	r.cells = slices.Clone(r.cells)
	return r
}

// evolve changes the sources or the config at random, and reports whether that calls for a full run.
func evolve(s *site, w *world) (full bool) {
	for _, t := range w.tables {
		switch n := w.random.IntN(100); {
		case n < 15 || len(t.rows) == 0:
			continue
		case n < 25:
			t.rows = append(t.rows, w.newRow(t, pick(w, t.rows).time), pick(w, t.rows))
		case n < 30:
			t.rows = append(t.rows, w.newRow(t, nil))
		case n < 42 && len(t.rows) > 1:
			t.rows = t.rows[1+w.random.IntN(min(len(t.rows)-1, 6)):]
		case n < 54: // a day gains a late row and loses another, so its count stays
			replaced := w.random.IntN(len(t.rows))
			t.rows[replaced] = w.newRow(t, t.rows[replaced].time)
		case n < 64: // two rows swap a cell
			one, other, column := w.editable(t), w.editable(t), w.random.IntN(len(t.columns()))
			one.cells[column], other.cells[column] = other.cells[column], one.cells[column]
		case n < 70:
			w.editable(t).time = pick(w, t.rows).time
		case n < 92:
			column := w.random.IntN(len(t.columns()))
			w.editable(t).cells[column] = w.newRow(t, nil).cells[column]
		}
		w.grow(t, w.random.IntN(5))
		s.putTable(t)
	}
	if w.chance(8) {
		k := pick(w, w.ids[0].own)
		k.invalid, full = append(k.invalid, fmt.Sprint("v", w.random.IntN(25)), fmt.Sprint("new", len(k.invalid))), true
		s.configure(w.yaml())
	}
	return full
}

func TestIncrementalRunsAgreeWithUnionFind(t *testing.T) {
	on(t, "duckdb stepwise hive + iceberg memory", func(t *testing.T, kind string) {
		forSeeds(t, kind, 100+20*len(kind), tries(kind, 5, 1), func(t *testing.T, s *site, w *world) {
			s.run()
			for step := range min(4, tries(kind, 4, 2)) {
				previous, clock := w.solve(), s.clock
				full := evolve(s, w)
				summary := s.run(func(o *run.Options) { o.Classic, o.KeepDebugTables = w.chance(20), w.chance(10) })
				same(t, fmt.Sprintf("step %d was full (%s)", step, summary.Reason), full, summary.Mode == "full")
				s.matches(w.expected(previous, full), clock)
			}
		})
	})
}

// withoutHistory leaves the tables that depend on the sources alone.
func withoutHistory(all tables) tables {
	maps.DeleteFunc(all, func(name string, _ []string) bool {
		return strings.HasSuffix(name, "_changes") || strings.HasSuffix(name, "_source_key_stats")
	})
	return all
}

func TestRowsThatArriveDuringARunAreNotMissed(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		forSeeds(t, kind, 200, tries(kind, 6, 1), func(t *testing.T, s *site, w *world) {
			if w.chance(70) {
				s.run()
				evolve(s, w)
			}
			writer := *s
			writer.open()
			var mutex sync.Mutex
			s.engine.Intercept = func(_ engine.Statement, send func() error) error {
				mutex.Lock()
				if table := pick(w, w.tables); w.chance(15) {
					from := len(table.rows)
					w.grow(table, 1)
					if w.chance(30) {
						table.rows = append(table.rows, w.newRow(table, pick(w, table.rows).time))
					}
					writer.exec("INSERT INTO {src}." + table.name + " " + s.selectOf(table, table.rows[from:]))
				}
				mutex.Unlock()
				return send()
			}
			s.run()
			s.engine.Intercept = nil
			must(t, writer.engine.Close())
			clock := s.clock
			s.run()
			s.matches(withoutHistory(w.expected(nil, false)), clock)
		})
	})
}

func TestARunAfterSkipsOrAppendOnlyIsExactAgain(t *testing.T) {
	forSeeds(t, "duckdb", 300, tries("duckdb", 6, 0), func(_ *testing.T, s *site, w *world) {
		s.run()
		for range 2 {
			evolve(s, w)
			s.run(func(o *run.Options) {
				o.AppendOnly = w.chance(40)
				o.Skip.CanonicalIDs, o.Skip.PersistentIDs, o.Skip.Enrichments, o.Skip.MasterTables = w.chance(15), w.chance(15), w.chance(15), w.chance(40)
			})
		}
		clock := s.clock
		s.run()
		s.matches(withoutHistory(w.expected(nil, false)), clock)
	})
}

func TestAppendOnlyLeavesOnlyEnrichedIDsStale(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		forSeeds(t, kind, 400, tries(kind, 5, 1), func(t *testing.T, s *site, w *world) {
			s.run()
			previous, clock, before := w.solve(), s.clock, s.everything()
			for _, table := range w.tables {
				w.grow(table, 6)
				s.putTable(table)
			}
			same(t, "mode", "incremental", s.run(func(o *run.Options) { o.AppendOnly = true }).Mode)
			want, after := w.expected(previous, false), s.everything()
			for _, table := range w.tables {
				if name := "enriched_" + table.name; table.marked && want[name] != nil {
					same(t, "rows of "+name, len(table.counted()), len(after[name]))
					same(t, "earlier rows that were changed", 0, count(before[name], func(line string) bool { return !slices.Contains(after[name], line) }))
					delete(want, name)
				}
			}
			s.matches(want, clock)
		})
	})
}

func TestASortedChainConvergesInLogarithmicLoops(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.exec(`CREATE TABLE {src}.pairs AS SELECT printf('%06d', i) AS a, printf('%06d', i + 1) AS b FROM range(99999) AS t (i)`)
	s.configure(`{name: chain, keys: [{name: k}], canonical_ids: [{name: id, merge_by_keys: [k]}],
  tables: [{database: "${db}", table: pairs, key_columns: [{column: a, key: k}, {column: b, key: k}]}]}`)
	_, err := s.try(func(o *run.Options) { o.MaxLoops = 3 })
	contains(t, err, "did not converge in 3 loops", "--max-loops")
	same(t, "tables after the failure", nil, s.tableNames())

	summary := s.run(func(o *run.Options) { o.MaxGroupSize = 100_000 })
	result := summary.IDs["id"]
	same(t, "groups and values", []int64{1, 100_000}, []int64{result.Count, result.KeyValues})
	if result.Loops > 20 {
		t.Errorf("took %d loops", result.Loops)
	}
	contains(t, summary.Warnings, "its merge_iterations is 3")
}
