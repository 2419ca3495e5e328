package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/idunify/idunify/internal/run"
)

func (s *site) refusesRows(reason string, args ...string) {
	s.t.Helper()
	stdout, stderr, status := s.command("profile", append(args, "--rows")...)
	same(s.t, fmt.Sprint("status and output for ", args), "1 ", fmt.Sprint(status, " ", stdout))
	contains(s.t, stderr, reason)
}

// timesOfRows tells the rows of a request for access by their times.
func (s *site) timesOfRows(args ...string) string {
	s.t.Helper()
	rows := s.profile(append(args, "--rows")...).Rows
	return fmt.Sprint(each(slices.Concat(rows["logins"], rows["visits"]), func(r record) any { return r["time"] }))
}

func TestAccessToAGroupThatMayBeSeveralPeople(t *testing.T) {
	s := newSite(t, engineURL(t, "duckdb"))
	s.configure(loginsConfig)
	s.put("logins", []string{"email", "device"}, []row{at(1, "a", "tablet"), at(2, "b", "tablet"), at(3, "c", "tablet"), at(4, "z", "phone")})
	s.put("visits", []string{"device"}, nil)
	s.run()
	id := "person_id=" + s.idOf("a")
	for _, names := range [][]string{{"email=a"}, {"device=tablet"}, {id}, {"email=a", "email=b", "email=b"}, {id, "email=b", "email=c"}} {
		s.refusesRows("email,a,email:a\n    email,b,email:b\n    email,c,email:c\n", names...)
	}
	s.refusesRows("different people", "email=a", "email=z", "--whole-group")
	same(t, "rows when each is named", "[3 2 1]", s.timesOfRows("email=c", "email=a", "email=b"))
	same(t, "rows of the whole group", "[3 2 1]", s.timesOfRows(id, "--whole-group"))
	same(t, "rows of one person", "[4]", s.timesOfRows("device=phone"))
	same(t, "values without rows", 4, len(s.profile("email=a").Values))
}

func TestAccessLeavesOutWhatWasDoneOnADeviceThatSeveralClaim(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		config := strings.Replace(loginsConfig, "merge_by_keys:", "do_not_merge_key: email, merge_by_keys:", 1)
		s.configure(config)
		s.put("logins", []string{"email", "device"}, []row{at(1, "a", "tablet"), at(2, "b", "tablet"), at(3, "a", "phone")})
		s.put("visits", []string{"device"}, []row{at(4, "tablet"), at(5, "phone")})
		s.run()
		same(t, "the owner's rows", "[3 1 5]", s.timesOfRows("email=a"))
		same(t, "the other's rows", "[2]", s.timesOfRows("device=tablet", "email=b"))
		s.refusesRows("2 people share what was named", "device=tablet", "--whole-group")
		s.configure(strings.Replace(config, "{name: device}", "{name: device, normalize: [lower]}", 1))
		s.refusesRows("the config has changed since the last run", "email=a")
	})
}

func TestAccessIsNotMisledByStaleIDs(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		s := newSite(t, engineURL(t, kind))
		s.configure(pinnedConfig)
		s.put("logins", []string{"email", "device"}, []row{at(1, "a", "tablet"), at(2, "b", "tablet"), at(3, "b", "phone")})
		s.put("visits", []string{"device"}, []row{at(4, "phone"), at(5, "laptop")})
		s.pin()
		s.run()
		s.pin([3]string{"email", "a", "A"}, [3]string{"email", "b", "B"})
		s.exec("INSERT INTO {src}.logins VALUES (6, 'a', 'laptop')")
		s.run(func(o *run.Options) { o.AppendOnly = true })
		same(t, "the stale id of b's visit", s.idOf("a"), s.value("SELECT person_id FROM {out}.enriched_visits WHERE device = 'phone'"))
		same(t, "a's rows", "[6 1 5]", s.timesOfRows("email=a"))
		same(t, "b's rows", "[3 2 4]", s.timesOfRows("email=b"))
		s.run(func(o *run.Options) { o.Skip.Enrichments = true })
		s.refusesRows("the last run skipped an id or the enrichments", "email=a")
	})
}

func TestAccessGivesTheRowsThatAValueOfThePersonAloneLeads(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		forSeeds(t, kind, 2000, tries(kind, 4, 1), func(t *testing.T, s *site, w *world) {
			w.drawIdentityOptions(s)
			s.run()
			for _, table := range w.tables {
				w.grow(table, 5)
				s.putTable(table)
			}
			s.run(func(o *run.Options) { o.AppendOnly = w.chance(50) })
			solved := w.solve()
			for _, id := range w.ids {
				own := solved[id]
				leaders := slices.SortedFunc(maps.Keys(own.groups), own.byRank)
				// Borrowers come first, since their rows are the hard ones.
				asked := slices.Concat(slices.SortedFunc(maps.Values(own.lentTo), own.byRank), leaders)
				for _, v := range slices.Compact(asked)[:min(len(leaders), 3)] {
					if own.groupsWith(v) > 1 {
						continue
					}
					got := s.profile("--id", id.name, v.pair(), "--rows", "--whole-group").Rows
					for _, table := range id.tables(w) {
						same(t, fmt.Sprint("rows of ", v.pair(), " in ", table.name), own.timesOfOwnRows(table, own.owner[v]),
							slices.Sorted(slices.Values(each(got[table.name], func(r record) string { return fmt.Sprint(r["time"]) }))))
					}
				}
			}
		})
	})
}

func (s *solution) groupsWith(v value) int {
	return count(slices.Collect(maps.Values(s.groups)), func(members []value) bool { return slices.Contains(members, v) })
}

func (s *solution) timesOfOwnRows(t *table, leader value) (times []string) {
	for _, r := range t.counted() {
		if values := s.rowValues(t, r); len(values) > 0 && s.owner[values[0]] == leader && s.groupsWith(values[0]) == 1 {
			times = append(times, fmt.Sprint(float64(*r.time)))
		}
	}
	return slices.Sorted(slices.Values(times))
}
