package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/compiler"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/run"
)

// drawIdentityOptions gives a world limits by key, lending, pins and stable ids.
func (w *world) drawIdentityOptions(s *site) {
	for _, k := range w.keys {
		if w.chance(30) {
			k.maxLinks, k.limitedBy, k.lends = 1+w.random.IntN(2), some(w, w.keys), w.chance(70)
		} else if k.maxLinks > 0 {
			k.lends = w.chance(70)
		}
	}
	for _, id := range w.ids {
		id.isStable, id.isPinned = w.chance(70), w.chance(60)
	}
	w.drawPins(s)
	s.configure(w.yaml())
}

func (w *world) drawPins(s *site) {
	w.pins = map[value]string{}
	var rows []row
	for range w.random.IntN(14) {
		n, k := w.random.IntN(25), pick(w, w.keys)
		// A pin in upper case counts as it is written, or else after its key's steps. V3 and V4 are cells of their own.
		v := value{k, fmt.Sprint([]string{"v", "V"}[n%7/6], n)}
		w.pins[v] = pick(w, []string{"ann", "bob", "Cy"})
	}
	for v, label := range w.pins {
		rows = append(rows, at(0, strings.ToUpper(v.key.name), v.text, label))
	}
	s.put("pins", []string{"key", "value", "person"}, rows)
}

// upset makes the changes that part people and rename them.
func upset(s *site, w *world) {
	evolve(s, w)
	if t := pick(w, w.tables); w.chance(50) {
		t.rows = t.rows[len(t.rows)/2:]
		s.putTable(t)
	}
	if w.chance(50) {
		w.drawPins(s)
	}
	if k, id := pick(w, w.keys), pick(w, w.ids); w.chance(25) {
		k.normalize, id.isStable = true, true
		s.configure(w.yaml())
	}
	if w.chance(40) {
		s.clock = s.clock.Add(20 * 24 * time.Hour)
	}
}

// keepsItsPromises checks what a user relies on, on the tables alone.
func keepsItsPromises(t *testing.T, id *identity, before, after map[string][]record) {
	t.Helper()
	groupsOf := func(tables map[string][]record) (groups map[any][]string, ids map[string]any) {
		groups, ids = map[any][]string{}, map[string]any{}
		for _, r := range tables[id.name+"_lookup"] {
			groups[r[id.kind()]] = append(groups[r[id.kind()]], fmt.Sprint(r["id_key_type"], r["id"]))
		}
		for group, values := range groups {
			ids[fmt.Sprintf("%q", slices.Sorted(slices.Values(values)))] = group
		}
		return groups, ids
	}
	_, earlier := groupsOf(before)
	live, later := groupsOf(after)
	for values, group := range later {
		if kept, isSameGroup := earlier[values]; isSameGroup {
			same(t, "the id of the unchanged group "+values, kept, group)
		}
	}
	issuedAt := map[any]any{}
	for _, r := range after[id.name+"_ids"] {
		same(t, "an earlier row of this id", nil, issuedAt[r["id"]])
		issuedAt[r["id"]] = r["issued_at"]
		same(t, "current_id is live or NULL", true, r["current_id"] == nil || live[r["current_id"]] != nil)
		same(t, "a live id is its own current_id", live[r["id"]] != nil, r["current_id"] == r["id"])
	}
	for _, r := range before[id.name+"_ids"] {
		same(t, "when an earlier id was issued", r["issued_at"], issuedAt[r["id"]])
	}
}

func TestStableIDsPinsAndLoansAgreeWithTheOracle(t *testing.T) {
	on(t, "duckdb + stepwise hive iceberg", func(t *testing.T, kind string) {
		forSeeds(t, kind, 700+40*len(kind), tries(kind, 6, 1), func(t *testing.T, s *site, w *world) {
			w.drawIdentityOptions(s)
			var previous map[*identity]*solution
			var before map[string][]record
			for step := range min(4, tries(kind, 4, 2)) {
				clock, solved := s.clock, w.solve()
				for id, solution := range solved {
					if id.isStable {
						solution.keepIDs(previous[id], clock.Unix())
					}
				}
				full := true
				if step%3 == 2 {
					must(t, s.send(s.blindScript(compiler.Options{Loops: 5})))
				} else {
					full = s.run(func(o *run.Options) { o.FullRefreshDays = 0 }).Mode == "full"
				}
				want := w.expectedOf(solved, previous, full)
				s.matches(want, clock)
				after := s.read(slices.Collect(maps.Keys(want))...)
				for _, id := range w.ids {
					if id.isStable {
						keepsItsPromises(t, id, before, after)
					}
				}
				previous, before = solved, after
				upset(s, w)
			}
		})
	})
}

var pinnedConfig = strings.Replace(loginsConfig, "merge_by_keys:", `stable: true, pins: {database: "${db}", table: pins}, merge_by_keys:`, 1)

func (s *site) pin(rows ...[3]string) {
	s.t.Helper()
	s.put("pins", []string{"key", "value", "person"}, each(rows, func(cells [3]string) row { return at(0, cells[:]...) }))
}

// pinnedSite is before night 2, on which pins part what a row joins, and join what no row does.
func pinnedSite(t *testing.T, kind string) *site {
	t.Helper()
	s := siteBeforeNight(t, kind, 1)
	s.configure(pinnedConfig)
	s.pin()
	s.run()
	s.night(2)
	s.pin([3]string{"email", "b", "one"}, [3]string{"email", "c", "two"}, [3]string{"email", "e", "three"}, [3]string{"device", "d5", "three"})
	return s
}

func TestAKilledRunIssuesNoStableIDTwiceAndLosesNone(t *testing.T) {
	on(t, "stepwise + duckdb viewing hive", func(t *testing.T, kind string) {
		eachFault(t, kind, func(t *testing.T) *site {
			t.Helper()
			s := pinnedSite(t, kind)
			s.samplesFaults = true
			return s
		}, runAgainIfNeeded)
	})
}

func TestAWrongPinNamesItsRowAndNothingIsPublished(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := pinnedSite(t, kind)
		before := s.everything()
		for message, rows := range map[string][][3]string{
			"the pin (emial, b, one) names a key that the config does not declare": {{"emial", "b", "one"}},
			"the pin (email, b, ) has an empty cell":                               {{"email", "b", ""}},
			"the pins (email, b, one) and (email, b, two) give one value two":      {{"email", "b", "one"}, {"email", "b", "two"}},
		} {
			s.pin(rows...)
			_, err := s.try()
			contains(t, err, message)
			same(t, "tables", before, s.everything())
		}
		s.pin([3]string{"email", "b", "one"}, [3]string{"email", "b", "two"})
		contains(t, s.send(s.blindScript(compiler.Options{})), "give one value two")
		s.pin([3]string{"email", "nobody", "one"})
		contains(t, s.run().Warnings, "(email, n***y, ***)")
	})
}

func TestAScriptWithTooFewRoundsForItsPinsFails(t *testing.T) {
	s := siteBeforeNight(t, "duckdb", 1)
	s.configure(pinnedConfig)
	var chain []row
	for n := 10; n < 60; n++ {
		chain = append(chain, at(1, fmt.Sprint(n), fmt.Sprint(n)), at(1, fmt.Sprint(n), fmt.Sprint(n+1)))
	}
	s.put("logins", []string{"email", "device"}, chain)
	s.pin([3]string{"email", "10", "one"}, [3]string{"email", "59", "two"})
	contains(t, s.send(s.blindScript(compiler.Options{Loops: 9})), "the pins of person_id", "--loops")
	summary := s.run()
	same(t, "ids", int64(3), summary.IDs["person_id"].Count)
	contains(t, summary.Warnings, "the pins of person_id took 13")
}

func TestStableIDsOutlastALostStateAndALostTable(t *testing.T) {
	s := pinnedSite(t, "duckdb")
	s.run()
	want := s.latest(s.clock, "person_id_ids", "person_id_lookup")
	s.exec("DROP TABLE {out}."+layout.StateTable, "DROP TABLE {out}.person_id_lookup")
	s.run()
	same(t, "tables after a lost state", want, s.latest(s.clock, "person_id_ids", "person_id_lookup"))

	s.exec("DROP TABLE {out}.person_id_ids")
	contains(t, s.run().Warnings, "person_id_ids is missing, so it is rebuilt")
	same(t, "the lookup after a lost _ids", want["person_id_lookup"], s.latest(s.clock, "person_id_lookup")["person_id_lookup"])

	// While stable is off, a better value renames a group. Turning it on again keeps the ids of that time.
	s.configure(strings.Replace(pinnedConfig, "stable: true", "stable: false", 1))
	s.exec("INSERT INTO {src}.logins VALUES (99, 'a', 'd4')")
	s.run()
	want = s.latest(s.clock, "person_id_lookup")
	s.configure(pinnedConfig)
	same(t, "changes", nil, s.run().IDs["person_id"].Changed)
	same(t, "the lookup after stable was off", want, s.latest(s.clock, "person_id_lookup"))
}
