package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// expected is the tables of one run, as site.latest reads them. Previous is nil for a first run.
func (w *world) expected(previous map[*identity]*solution, full bool) tables {
	return w.expectedOf(w.solve(), previous, full)
}

func (w *world) expectedOf(solved, previous map[*identity]*solution, full bool) tables {
	all := tables{}
	for id, s := range solved {
		s.addGraph(all)
		s.addStats(w, all, full)
		all.add(id.name+"_changes", s.changes(previous[id])...)
		all.add("m_"+id.name, s.master(solved)...)
		if slices.ContainsFunc(id.keys(), func(k *key) bool { return k.maxLinks > 0 }) {
			all.add(id.name + "_blocked_keys")
		}
		for v, links := range s.blocked {
			blocked := record{"id": v.text, "id_key_type": s.number(v), "links": links}
			if user, isLent := s.lentTo[v]; isLent {
				blocked["lent_to"] = s.idOf(s.owner[user])
			} else if slices.ContainsFunc(id.keys(), func(k *key) bool { return k.lends }) {
				blocked["lent_to"] = nil
			}
			all.add(id.name+"_blocked_keys", blocked)
		}
		if id.isStable {
			all.add(id.name+"_ids", s.issuedRecords()...)
		}
	}
	for _, t := range w.tables {
		ids := w.idsOf(t)
		if len(ids) == 0 {
			continue
		}
		all.add("enriched_"+t.name, each(t.counted(), func(r row) record {
			enriched := record{"time": r.time}
			for i, name := range t.columns() {
				enriched[name] = r.cells[i]
			}
			for _, id := range ids {
				enriched[id.name] = solved[id].rowID(t, r)
			}
			return enriched
		})...)
	}
	return all
}

func (s *solution) seenAs(members []value) sighting {
	var group sighting
	for _, v := range members {
		group.add(*s.seen[v])
	}
	return group
}

func (s *solution) addGraph(all tables) {
	var graph, lookup []record
	for leader, members := range s.groups {
		group := s.seenAs(members)
		for _, v := range members {
			seen, tableIDs := s.seen[v], slices.Sorted(maps.Keys(s.seen[v].tables))
			graph = append(graph, record{
				"follower_id": v.text, "follower_ns": s.number(v), "leader_id": leader.text, "leader_ns": s.number(leader),
				"follower_first_seen_at": seen.first, "follower_last_seen_at": seen.last, "follower_source_table_ids": tableIDs,
			})
			lookup = append(lookup, record{
				s.kind(): s.idOf(leader), "id": v.text, "id_key_type": s.number(v),
				s.kind() + "_first_seen_at": group.first, s.kind() + "_last_seen_at": group.last,
				"id_first_seen_at": seen.first, "id_last_seen_at": seen.last, "id_source_table_ids": tableIDs,
			})
		}
	}
	all.add(s.name+"_graph", graph...)
	all.add(s.name+"_lookup", lookup...)
}

func (id *identity) reads(w *world, t *table) bool {
	return slices.Contains(id.tables(w), t) || slices.ContainsFunc(id.parents, func(p *identity) bool { return p.reads(w, t) })
}

func (s *solution) addStats(w *world, all tables, full bool) {
	names := map[int]string{0: "*"}
	for i, t := range w.tables {
		if s.reads(w, t) {
			names[i+1] = t.name
		}
	}
	all.add(s.name + "_source_key_stats")
	for number, name := range names {
		inTable := func(v value) bool { return number == 0 || s.seen[v].tables[number] }
		leaders := map[value]bool{}
		for l := range s.links {
			if inTable(l.follower) {
				leaders[l.leader] = true
			}
		}
		groups := slices.DeleteFunc(slices.Collect(maps.Values(s.groups)), func(members []value) bool { return !slices.ContainsFunc(members, inTable) })
		source := record{"from_table": name, "total_distinct": len(leaders)}
		result := record{"from_table": name, "total_distinct": len(groups)}
		for _, k := range s.keys() {
			source["distinct_"+k.name] = count(slices.Collect(maps.Keys(s.seen)), func(v value) bool { return v.key == k && inTable(v) })
			sizes := map[int]int{}
			for _, members := range groups {
				sizes[count(members, func(v value) bool { return v.key == k })]++
			}
			result["distinct_with_"+k.name] = len(groups) - sizes[0]
			delete(sizes, 0)
			result["histogram_"+k.name] = strings.Join(each(slices.Sorted(maps.Keys(sizes)), func(n int) string { return fmt.Sprint(n, ":", sizes[n]) }), ",")
		}
		all.add(s.name+"_result_key_stats", result)
		if full {
			all.add(s.name+"_source_key_stats", source)
		}
	}
}

func count[T any](items []T, counts func(T) bool) int {
	return len(items) - len(slices.DeleteFunc(slices.Clone(items), counts))
}

func (s *solution) changes(previous *solution) []record {
	if previous == nil {
		return nil
	}
	successors, predecessors := map[string][]string{}, map[string]int{}
	for v, leader := range previous.owner {
		before := previous.idOf(leader)
		successors[before] = successors[before][:len(successors[before]):len(successors[before])]
		if owner, remains := s.owner[v]; remains && !slices.Contains(successors[before], s.idOf(owner)) {
			successors[before] = append(successors[before], s.idOf(owner))
			predecessors[s.idOf(owner)]++
		}
	}
	var changes []record
	for before, afters := range successors {
		switch issued, isIssued := s.issued[before]; {
		case isIssued && issued.current == "", !isIssued && len(afters) == 0:
			changes, afters = append(changes, record{"previous_id": before, "new_id": nil, "kind": "removed"}), nil
		case len(afters) == 0 && issued.current != before:
			changes = append(changes, record{"previous_id": before, "new_id": issued.current, "kind": "merge"})
		}
		for _, after := range afters {
			kind := "rename"
			if len(afters) > 1 {
				kind = "split"
			} else if predecessors[after] > 1 {
				kind = "merge"
			}
			if after != before {
				changes = append(changes, record{"previous_id": before, "new_id": after, "kind": kind})
			}
		}
	}
	return changes
}

func (s *solution) master(solved map[*identity]*solution) []record {
	var rows []record
	for leader, members := range s.groups {
		r := record{s.name: s.idOf(leader)}
		for _, a := range s.attributes {
			texts := s.candidates(a, s.idOf(leader))
			if a.other != nil {
				texts = solved[a.other].idsSharing(members)
			}
			a.put(r, slices.DeleteFunc(texts, func(text string) bool { return text == a.invalid }))
		}
		rows = append(rows, r)
	}
	return rows
}

// put gives a row the attribute's value, from its candidates in order.
func (a attribute) put(r record, texts []string) {
	place := func(text string) int { return slices.Index(append(slices.Clone(a.prefer), text), text) }
	slices.SortStableFunc(texts, func(x, y string) int { return place(x) - place(y) })
	if a.distinct || a.aggregate == "count_distinct" {
		seen := map[string]int{}
		texts = slices.DeleteFunc(texts, func(text string) bool {
			seen[text]++
			return seen[text] > 1
		})
	}
	switch {
	case strings.HasPrefix(a.aggregate, "count"):
		r[a.name] = len(texts)
	case a.elements > 0:
		r[a.name] = texts[:min(len(texts), a.elements)]
	case len(texts) == 0:
		r[a.name] = nil
	case a.aggregate == "sum":
		total := 0
		for _, text := range texts {
			number, _ := strconv.Atoi(text) // it is a time
			total += number
		}
		r[a.name] = total
	case a.aggregate == "min":
		r[a.name] = slices.Min(texts)
	case a.aggregate == "max":
		r[a.name] = slices.Max(texts)
	default:
		r[a.name] = texts[0]
	}
}

// cell is the text that a row offers to the attribute, or nil.
func (a attribute) cell(o origin, r row) *string {
	switch {
	case o.onlyRanked && r.cells[len(r.cells)-1] == nil, a.aggregate == "sum" && r.time == nil:
		return nil
	case a.aggregate == "sum":
		return new(fmt.Sprint(*r.time))
	}
	return r.cells[o.column]
}

func (s *solution) idsSharing(values []value) []string {
	ids := []string{}
	for leader, members := range s.groups {
		if slices.ContainsFunc(members, func(v value) bool { return slices.Contains(values, v) }) {
			ids = append(ids, s.idOf(leader))
		}
	}
	slices.Sort(ids)
	return ids
}

func (s *solution) candidates(a attribute, id string) []string {
	type candidate struct {
		origin
		position int
		row      row
	}
	var all []candidate
	for position, o := range a.sources {
		for _, r := range o.table.counted() {
			if own := s.rowID(o.table, r); own != nil && *own == id && a.cell(o, r) != nil {
				all = append(all, candidate{o, position, r})
			}
		}
	}
	rank := func(c candidate) *string { return c.row.cells[len(c.row.cells)-1] }
	text := func(c candidate) string { return *a.cell(c.origin, c.row) }
	slices.SortFunc(all, func(x, y candidate) int {
		order := nullsLast(x.row.time, y.row.time, x.first)
		if x.byRank {
			order = nullsLast(rank(x), rank(y), x.first)
		}
		return cmp.Or(x.priority-y.priority, order, x.position-y.position, cmp.Compare(text(x), text(y)))
	})
	return each(all, text)
}

func nullsLast[T cmp.Ordered](a, b *T, ascending bool) int {
	switch {
	case a == nil && b == nil:
		return 0
	case a == nil:
		return 1
	case b == nil:
		return -1
	case ascending:
		return cmp.Compare(*a, *b)
	}
	return cmp.Compare(*b, *a)
}
