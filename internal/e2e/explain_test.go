package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/run"
)

// sourceRow is a row as one id reads it.
type sourceRow struct {
	table  string
	time   *int64
	values []value
}

// rowsOf returns the rows that an id or its ancestors read, each with its values in one group.
func rowsOf(w *world, solved map[*identity]*solution, id *identity, members []value) (rows []sourceRow) {
	for _, t := range id.tables(w) {
		for _, r := range t.counted() {
			values := slices.DeleteFunc(solved[id].rowValues(t, r), func(v value) bool { return !slices.Contains(members, v) })
			rows = append(rows, sourceRow{t.name, r.time, values})
		}
	}
	for _, parent := range id.parents {
		rows = append(rows, rowsOf(w, solved, parent, members)...)
	}
	return rows
}

// distance is a breadth-first search, which counts the rows between two values.
func distance(rows []sourceRow, from, to value) (steps int) {
	for reached := map[value]bool{from: true}; !reached[to] && steps <= len(rows); steps++ {
		before := maps.Clone(reached)
		for _, r := range rows {
			for _, v := range r.values {
				reached[v] = reached[v] || slices.ContainsFunc(r.values, func(other value) bool { return before[other] })
			}
		}
	}
	return steps
}

func (s *site) explain(id string, trustEnrichedIDs bool, values ...value) explain.Answer {
	s.t.Helper()
	found, err := s.config.FindID(id)
	must(s.t, err)
	result, err := published.Open(s.t.Context(), s.engine, run.OutputSchema(s.engine, s.config, s.schema), found)
	must(s.t, err)
	result.TrustEnrichedIDs = trustEnrichedIDs
	explanation, err := explain.Explain(s.t.Context(), result, each(values, func(v value) explain.Question {
		question, err := explain.ParseQuestion(found, v.key.name+"="+v.text)
		must(s.t, err)
		return question
	}), nil)
	must(s.t, err)
	return explanation.Answer()
}

func TestChainsAreRealRowsAndShortest(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		forSeeds(t, kind, 600, tries(kind, 12, 1), func(t *testing.T, s *site, w *world) {
			s.run()
			solved := w.solve()
			for _, id := range w.ids {
				own := solved[id]
				values := slices.SortedFunc(maps.Keys(own.owner), own.byRank)
				for turn := range min(len(values), 4) {
					from := pick(w, values)
					members := slices.SortedFunc(slices.Values(own.groups[own.owner[from]]), own.byRank)
					to, rows := pick(w, members), rowsOf(w, solved, id, members)
					answer := s.explain(id.name, turn%2 == 1, from, to)
					same(t, "id", own.idOf(own.owner[from]), *answer.ID)
					same(t, "rows of the chain", distance(rows, from, to), len(answer.Rows))
					same(t, "its ends", []string{from.text, to.text}, []string{answer.Path[0].Value, answer.Path[len(answer.Rows)].Value})
					for i, step := range answer.Rows {
						same(t, "a source has the row", true, slices.ContainsFunc(rows, func(r sourceRow) bool {
							return r.table == step.Table && *r.time == *step.Time && count(r.values, func(v value) bool {
								return v.key.name == answer.Path[i].Key && v.text == answer.Path[i].Value || v.key.name == answer.Path[i+1].Key && v.text == answer.Path[i+1].Value
							}) == 2
						}))
					}
				}
			}
		})
	})
}

func TestExplainAndReportOnEveryEngine(t *testing.T) {
	on(t, "duckdb hive + iceberg", func(t *testing.T, kind string) {
		s, page := siteBeforeNight(t, kind, 1), t.TempDir()+"/report.html"
		for _, args := range [][]string{{"explain", "email=b"}, {"report", "--out", page}} {
			_, stderr, status := s.command(args[0], args[1:]...)
			same(t, "status before a run", 1, status)
			contains(t, stderr, "run first: idunify run")
		}
		s.night(2)
		s.run()
		var answer struct{ Path, Rows []record }
		must(t, json.Unmarshal([]byte(s.output("explain", "email=b", "device=d2", "--format", "json")), &answer))
		same(t, "path", []any{"b", "d1", "c", "d2"}, each(answer.Path, func(r record) any { return r["value"] }))
		same(t, "times", []any{10.0, 40.0, 20.0}, each(answer.Rows, func(r record) any { return r["time"] }))
		contains(t, s.output("explain", "email=b", "email=e"), "they are different people")
		s.output("report", "--out", page)
		contains(t, readFile(t, page), "<dt>Known people</dt><dd>4</dd>", "<dt>Anonymous</dt><dd>1</dd>", "<dt>Key values</dt><dd>11</dd>", "<dt>Rows</dt><dd>9</dd>",
			"<tr><th>visits</th><td>3</td><td>0.0%</td><td>2</td><td>2</td></tr>")
	})
}
