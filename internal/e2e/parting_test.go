package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/group"
)

// parting asks how to part two values, which must not depend on their order.
func (s *site) parting(id, first, second string) explain.Answer {
	s.t.Helper()
	var answer, reversed explain.Answer
	must(s.t, json.Unmarshal([]byte(s.output("explain", "--id", id, first, second, "--json")), &answer))
	must(s.t, json.Unmarshal([]byte(s.output("explain", "--id", id, second, first, "--json")), &reversed))
	slices.Reverse(reversed.Parting)
	same(s.t, "the offer in the other order", fmt.Sprint(answer.Parting), fmt.Sprint(reversed.Parting))
	same(s.t, "pins offered", 2, len(answer.Parting))
	return answer
}

// publishedGroups returns each group's values, as sorted KEY=VALUE.
func (s *site) publishedGroups(id *identity) map[any][]string {
	groups := map[any][]string{}
	for _, r := range s.read(id.name + "_lookup")[id.name+"_lookup"] {
		groups[r[id.kind()]] = append(groups[r[id.kind()]], fmt.Sprint(id.keys()[int(r["id_key_type"].(float64))-1].name, "=", r["id"]))
	}
	for _, values := range groups {
		slices.Sort(values)
	}
	return groups
}

func (v value) pair() string { return v.key.name + "=" + v.text }

func (s *site) putPins(w *world) {
	var rows [][3]string
	for v, label := range w.pins {
		rows = append(rows, [3]string{v.key.name, v.text, label})
	}
	s.pin(rows...)
}

// twoOfOnePerson favours large groups, which are likeliest to have pins, and neighbours with pins.
func twoOfOnePerson(t *testing.T, w *world, own *solution) []value {
	t.Helper()
	accompanied := slices.DeleteFunc(slices.SortedFunc(maps.Keys(own.owner), own.byRank), func(v value) bool { return len(own.groups[own.owner[v]]) < 2 })
	if len(accompanied) == 0 {
		t.Skip("no group has two values left")
	}
	members := slices.SortedFunc(slices.Values(own.groups[own.owner[pick(w, accompanied)]]), own.byRank)
	w.random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return members[:2]
}

func TestOfferedPinsDoWhatThePreviewSaid(t *testing.T) {
	on(t, "duckdb + hive", func(t *testing.T, kind string) {
		forSeeds(t, kind, 1932, tries(kind, 6, 1), func(t *testing.T, s *site, w *world) {
			w.drawIdentityOptions(s)
			id := w.ids[len(w.ids)-1]
			for _, other := range w.ids {
				other.isPinned, other.isStable, other.attributes = other == id, false, nil
			}
			id.doNotMerge = id.doNotMerge || id.parents == nil && !id.persistent && w.chance(40)
			s.configure(w.yaml())
			s.run()
			for range 3 {
				own := w.solve()[id]
				ends := twoOfOnePerson(t, w, own)
				// Support may have changed the pins since the run.
				if w.chance(25) {
					w.drawPins(s)
				}
				answer := s.parting(id.name, ends[0].pair(), ends[1].pair())
				for i, end := range ends {
					maps.DeleteFunc(w.pins, func(v value, _ string) bool { return own.seen[v] == nil && (value{v.key, v.key.steps(v.text)}) == end })
					w.pins[end] = answer.Parting[i].Pin.Person
				}
				s.putPins(w)
				s.run()
				groups := slices.Collect(maps.Values(s.publishedGroups(id)))
				for i, part := range answer.Parting {
					var preview []string
					for _, v := range part.Values {
						preview = append(preview, v.Key+"="+v.Value)
					}
					same(t, "the groups of "+ends[i].pair(), [][]string{slices.Sorted(slices.Values(preview))},
						slices.DeleteFunc(slices.Clone(groups), func(values []string) bool { return !slices.Contains(values, ends[i].pair()) }))
					same(t, "they are still one person", false, slices.Contains(preview, ends[1-i].pair()))
				}
			}
		})
	})
}

// This needs no engine, so it can try many more worlds.
func TestAForecastOfPinsAgreesWithTheOracle(t *testing.T) {
	for seed := range 400 {
		w := newWorld(seed)
		id := w.ids[0]
		id.isPinned, id.doNotMerge, w.pins = true, seed%2 == 0, map[value]string{}
		for range 12 {
			w.pins[value{pick(w, w.keys), fmt.Sprint("v", w.random.IntN(25))}] = pick(w, []string{"ann", "bob", "Cy"})
		}
		own := w.solve()[id]
		numbered := func(v value) group.Value { return group.Value{Key: own.number(v), Text: v.text} }
		var all []group.Link
		for l := range own.links {
			if l.follower != l.leader {
				all = append(all, group.Link{Follower: numbered(l.follower), Leader: numbered(l.leader)})
			}
		}
		pins, links := map[group.Value]string{}, group.NewLinks(id.doNotMerge)
		for v, label := range own.pinnedValues(w) {
			pins[numbered(v)] = label
		}
		for v, label := range own.pinnedValues(w) {
			// The links learn only what they have missed.
			person := links.Forecast(pins).Person(label)
			for missing := links.Missing(); missing != nil; missing = links.Missing() {
				links.Add(missing, missing, all)
				person = links.Forecast(pins).Person(label)
			}
			same(t, fmt.Sprint("seed ", seed, ": the group of ", label), each(slices.SortedFunc(slices.Values(own.groups[own.owner[v]]), own.byRank), numbered), person)
		}
	}
}

func TestWhoKeepsALabelAndWhatTheOfferUndoes(t *testing.T) {
	chain := []row{at(1, "a", "d1"), at(2, "b", "d1"), at(3, "b", "d2"), at(4, "c", "d2"), at(5, "c", "d3"), at(6, "e", "d3"), at(7, "z", "d9")}
	s := siteBeforeNight(t, "duckdb", 1)
	s.configure(pinnedConfig)
	for name, c := range map[string]struct {
		logins []row
		pins   [][3]string
		want   []string
	}{
		"the nearer":   {chain, [][3]string{{"email", "e", "E"}}, []string{"email,a,email:a\n", "email,b,E\n"}},
		"a pinned end": {chain, [][3]string{{"email", "a", "E"}, {"email", "c", "E"}}, []string{"email,a,E\n", "email,b,email:b\n"}},
		"the first to be linked": {
			[]row{at(9, "a", "d1"), at(2, "b", "d1")}, [][3]string{{"device", "d1", "E"}}, []string{"email,a,email:a\n", "email,b,E\n"},
		},
		"both pinned": {
			chain, [][3]string{{"email", "a", "E"}, {"email", "b", "E"}, {"email", "e", "E"}},
			[]string{"email,a,email:a\n", "email,b,E\n", `The pin that says that email "a" is person "E" must go.`},
		},
		"a label that a stranger has": {chain, [][3]string{{"email", "z", "email:a"}}, []string{"email,a,email:a (2)\n", "email,b,email:b\n"}},
		"a third person": {
			chain, [][3]string{{"email", "a", "A"}, {"email", "e", "zed"}},
			[]string{`Person "email:b" would have email "b", email "c", device "d2".`, `Person "email:b" would take email "c" from somebody else.`},
		},
	} {
		t.Log(name)
		s.put("logins", []string{"email", "device"}, c.logins)
		s.pin(c.pins...)
		s.run()
		contains(t, s.output("explain", "email=a", "email=b"), c.want...)
		contains(t, s.output("explain", "email=b", "email=a"), c.want...)
	}
}
