package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/run"
)

// configurePeople gives the table orders a master, with some further fields.
func (s *site) configurePeople(fields string, attributes ...string) {
	s.t.Helper()
	s.configure(fmt.Sprintf(`{name: shop, keys: [{name: email}], canonical_ids: [{name: id, merge_by_keys: [email]}],
  tables: [{database: "${db}", table: orders, incremental_columns: [time], key_columns: [{column: email, key: email}]}],
  master_tables: [{name: people, canonical_id: id, %s attributes: [{name: email, source_columns: [{table: orders}]}, %s]}]}`, fields, strings.Join(attributes, ", ")))
}

func attributeOf(name, column, fields string) string {
	return fmt.Sprintf("{name: %s, %s source_columns: [{table: orders, column: %s}]}", name, fields, column)
}

// people reads some columns of the master as texts, by email.
func (s *site) people(columns ...string) string {
	s.t.Helper()
	texts := each(columns, func(column string) string { return "coalesce(CAST(" + column + " AS VARCHAR), '-')" })
	rows := each(s.read("people")["people"], func(r record) string {
		return s.value(fmt.Sprintf("SELECT email || ' ' || %s FROM {out}.people WHERE email = '%s'", strings.Join(texts, " || ' ' || "), r["email"]))
	})
	slices.Sort(rows)
	return strings.Join(rows, ", ")
}

func TestChangedAtAgreesWithTheOraclesHistory(t *testing.T) {
	on(t, "duckdb viewing + hive", func(t *testing.T, kind string) {
		forSeeds(t, kind, 700+len(kind), tries(kind, 3, 1), func(t *testing.T, s *site, w *world) {
			for _, id := range w.ids {
				id.hasChangedAt = true
			}
			s.configure(w.yaml())
			// since holds the clock from which each profile, as JSON, has been in its master without a break.
			since := map[string]int64{}
			for range 4 {
				clock, solved, next := s.clock.Unix(), w.solve(), map[string]int64{}
				s.run(func(o *run.Options) { o.FullRefresh = w.chance(25) })
				for id, solution := range solved {
					want, got := tables{}, tables{}
					for _, r := range solution.master(solved) {
						profile, _ := json.Marshal(r)
						next[string(profile)] = cmp.Or(since[string(profile)], clock)
						r["changed_at"] = next[string(profile)]
						want.add(id.name, r)
					}
					for _, r := range s.read("m_" + id.name)["m_"+id.name] {
						delete(r, "time")
						got.add(id.name, r)
					}
					same(t, "profiles", want, got)
				}
				since = next
				evolve(s, w)
			}
		})
	})
}

func TestChangedAtFollowsTheMastersDefinition(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		nan := map[bool]string{true: "CAST('NaN' AS DOUBLE)", false: "nan()"}[s.engine.Embedded]
		s.exec(`CREATE TABLE {src}.orders AS SELECT * FROM (VALUES (1, 'a', ` + nan + `, 7, '7', 'x'), (2, 'b', NULL, 8, '08', NULL), (3, 'a', 1e0, NULL, NULL, NULL))
  AS t ("time", email, score, amount, written, note)`)
		scores, best := attributeOf("scores", "score", "array_elements: 2,"), attributeOf("best", "score", "aggregate: max,")
		start := s.clock.Unix()
		step := func(what, want string, attributes ...string) {
			t.Helper()
			s.configurePeople("changed_at: true,", attributes...)
			s.run()
			same(t, what, want, s.people(fmt.Sprintf("CAST((changed_at - %d) / 60 AS INTEGER)", start)))
		}
		s.configurePeople("", scores, best)
		s.run()
		step("turned on", "a 1, b 1", scores, best)
		step("an attribute added", "a 2, b 2", scores, best, attributeOf("size", "amount", ""))
		step("retyped", "a 2, b 3", best, scores, attributeOf("size", "written", ""))
		step("an array added", "a 4, b 3", scores, best, attributeOf("size", "written", ""), attributeOf("notes", "note", "array_elements: 2,"))
		step("removed", "a 5, b 3", scores, best, attributeOf("size", "written", ""))
		s.run(fullRefresh)
		s.run(func(o *run.Options) { o.Skip.CanonicalIDs, o.Skip.Enrichments = true, true })
		same(t, "the greatest score", "1", s.value("SELECT CAST(max(best) AS INTEGER) FROM {out}.people"))

		changed := s.output("export", "people", "--changed-since", fmt.Sprint(start+3*60), "--format", "jsonl")
		same(t, "exported rows", 1, strings.Count(changed, "\n"))
		contains(t, changed, `"email":"a"`)
		_, stderr, _ := s.command("export", "id_lookup", "--changed-since", "0")
		contains(t, stderr, "goes with a master table")
	})
}

func TestScriptsSumAndKeepChangedAt(t *testing.T) {
	for _, form := range []publish.Form{publish.Auto, publish.Views} {
		t.Run("as "+string(form), func(t *testing.T) {
			on(t, "duckdb + hive", func(t *testing.T, kind string) {
				s := newSite(t, engineURL(t, kind))
				s.exec(`CREATE TABLE {src}.orders AS SELECT * FROM (VALUES (1, 'a', 0.10, 1), (2, 'a', 0.20, 2), (3, 'b', 5.00, 3)) AS t ("time", email, total, items)`)
				sums := []string{attributeOf("spend", "total", "aggregate: sum,"), attributeOf("items", "items", "aggregate: sum,"), attributeOf("totals", "total", "array_elements: 2, distinct: true,")}
				s.configurePeople("changed_at: true,", sums...)
				send := func(incremental bool) error {
					return s.send(s.blindScript(compiler.Options{Incremental: incremental, Publish: string(form), Loops: 1}))
				}
				seconds := fmt.Sprintf("changed_at - %d", s.clock.Unix())
				must(t, send(false))
				s.exec("INSERT INTO {src}.orders VALUES (4, 'b', 0.01, 1)")
				must(t, send(true))
				must(t, send(false))
				same(t, "people", "a 0.30 3 0 bigint, b 5.01 4 60 bigint", s.people("spend", "items", seconds, "lower(typeof(items))"))

				s.configurePeople("changed_at: true,", sums[0])
				contains(t, send(false), "people has other columns")
				s.configurePeople("", attributeOf("spend", "email", "aggregate: sum,"))
				contains(t, send(false), "orders.email is varchar")
				_, err := s.try()
				contains(t, err, `column "email"`, `such as "a"`)
			})
		})
	}
}

func TestAFilesNumbersAreAggregatedExactly(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.configurePeople("changed_at: true,", attributeOf("spend", "total", "aggregate: sum,"), attributeOf("top", "total", "aggregate: max,"))
		files, rows := t.TempDir(), "time,email,total\n"
		load := func(more string) {
			rows += more
			must(t, os.WriteFile(filepath.Join(files, "orders.csv"), []byte(rows), 0o600))
			s.output("load", "--data", files, "--replace")
		}
		seconds := fmt.Sprintf("changed_at - %d", s.clock.Unix())
		load("1,a,9\n2,a,10\n3,b,\n")
		s.run()
		same(t, "whole numbers", "a 19 10 bigint, b - - bigint", s.people("spend", "top", "lower(typeof(spend))"))
		load("4,b,9007199254740993.1\n5,b, 2e-2\n")
		same(t, "mode", "incremental", s.run().Mode)
		same(t, "fractions", "a 19.00 10.00 0, b 9007199254740993.12 9007199254740993.10 60", s.people("spend", "top", seconds))

		contains(t, s.send(s.blindScript(compiler.Options{})), "orders.total")
		script := s.output("compile")
		must(t, s.send(script))
		same(t, "after a script", "a 19.00 0, b 9007199254740993.12 60", s.people("spend", seconds))
		s.exec("INSERT INTO {src}.orders VALUES (6, 'b', '0.001')")
		contains(t, s.send(script), `orders.total holds "0.001"`)
		load("6,b,n/a\n")
		_, err := s.try()
		contains(t, err, `column "total"`, `"n/a"`)
	})
}
