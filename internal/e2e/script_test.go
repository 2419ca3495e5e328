package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/engine"
)

// blindScript compiles without looking at the engine's column types. On a shared server, other tests' schemas have records of erased people.
func (s *site) blindScript(options compiler.Options) string {
	s.t.Helper()
	if !s.engine.Embedded {
		options.ForgottenFrom = "none"
	}
	loaded, err := compiler.Load(s.path, compiler.LoadOptions{Params: map[string]string{"db": s.sources}})
	must(s.t, err)
	options.Dialect, options.Connector = s.engine.Target.Dialect, s.engine.Target.Connector
	options.Schema, options.Buckets, options.Now = s.schema, 2, s.clock
	plan, err := loaded.Compile(options)
	must(s.t, err)
	return plan.SQL()
}

// send runs a script as any client would, and moves the clock on.
func (s *site) send(script string) error {
	s.clock = s.clock.Add(aRunsTime)
	for statement := range strings.SplitSeq(strings.TrimSuffix(script, ";\n"), ";\n") {
		if err := s.engine.Exec(s.t.Context(), engine.SQL(s.expand(statement))); err != nil {
			return err
		}
	}
	return nil
}

func TestScriptsAndRunsFollowEachOther(t *testing.T) {
	on(t, "duckdb + hive iceberg", func(t *testing.T, kind string) {
		forSeeds(t, kind, 500, tries(kind, 3, 1), func(t *testing.T, s *site, w *world) {
			var previous map[*identity]*solution
			step := func(full bool, do func()) {
				clock := s.clock
				do()
				s.matches(w.expected(previous, full), clock)
				previous = w.solve()
				for _, table := range w.tables {
					w.grow(table, 3)
					table.rows = append(table.rows, w.newRow(table, pick(w, table.rows).time))
					s.putTable(table)
				}
			}
			step(true, func() { must(t, s.send(s.blindScript(compiler.Options{Loops: 5}))) })
			step(false, func() { same(t, "mode", "incremental", s.run().Mode) })
			step(false, func() { must(t, s.send(s.blindScript(compiler.Options{Loops: 5, Incremental: true}))) })
			if kind == "duckdb" {
				step(false, func() {
					must(t, s.send(s.output("compile", "--incremental", "--loops", "5", "--now", s.clock.Format(time.RFC3339))))
				})
				step(true, func() { must(t, s.send(s.blindScript(compiler.Options{Loops: 12, Classic: true}))) })
			}
		})
	})
}

func TestAScriptLeavesTheTablesThatARunDoes(t *testing.T) {
	on(t, "duckdb hive + memory", func(t *testing.T, kind string) {
		ran, scripted := siteBeforeNight(t, kind, 1), siteBeforeNight(t, kind, 1)
		ran.run()
		must(t, scripted.send(scripted.blindScript(compiler.Options{})))
		same(t, "tables", ran.everything(), scripted.everything())
	})
}

func TestAScriptFailsRatherThanPublishAWrongResult(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := siteBeforeNight(t, kind, 1)
		incremental := func() error { return s.send(s.blindScript(compiler.Options{Incremental: true})) }
		contains(t, incremental(), "no earlier run", "full script")
		s.run()
		before := s.everything()

		s.configure(strings.Replace(loginsConfig, "{name: email}", "{name: email, invalid_texts: [b]}", 1))
		contains(t, incremental(), "of this config", "full script")

		var chain []row
		for _, letter := range "abcdefghijklmnop" {
			chain = append(chain, at(1, string(letter), string(letter)), at(1, string(letter), string(letter+1)))
		}
		s.put("logins", []string{"email", "device"}, chain)
		contains(t, s.send(s.blindScript(compiler.Options{Loops: 1})), "did not converge", "--loops")
		s.exec("DROP TABLE {src}.visits", `CREATE TABLE {src}.visits AS SELECT 1 AS "time", CAST(1.5 AS DOUBLE) AS device`)
		contains(t, s.send(s.blindScript(compiler.Options{})), "visits.device is double")

		after := s.everything()
		for name, rows := range before {
			same(t, name, rows, after[name])
		}
	})
}

func TestAScriptWithoutTypesRefusesLoadedTextThatComparesAsNumbers(t *testing.T) {
	on(t, "duckdb hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.configure(`{name: shop, keys: [{name: email}], canonical_ids: [{name: id, merge_by_keys: [email]}],
  tables: [{database: "${db}", table: orders, key_columns: [{column: email, key: email}]}],
  master_tables: [{name: people, canonical_id: id, attributes: [{name: top, source_columns: [{table: orders, column: total, order_by: total}]}]}]}`)
		files := t.TempDir()
		must(t, os.WriteFile(filepath.Join(files, "orders.csv"), []byte("time,email,total\n1,a,9.50\n2,a,100.00\n"), 0o600))
		s.output("load", "--data", files)
		contains(t, s.send(s.blindScript(compiler.Options{})), "orders.total compares in another way")
		must(t, s.send(s.output("compile")))
		same(t, "the greatest total", "100.00", s.value("SELECT top FROM {out}.people"))
	})
}
