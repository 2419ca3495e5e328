package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// lend finds, for each blocked value of a key that lends, the leader of the latest row that has a better key.
func (s *solution) lend(w *world) {
	s.lentTo = map[value]value{}
	latest := map[value]*int64{}
	for _, t := range s.tables(w) {
		for _, r := range t.counted() {
			free := s.rowValues(t, r)
			for _, v := range s.validValues(t, r) {
				if s.blocked[v] == 0 || !v.key.lends || len(free) == 0 || s.number(free[0]) >= s.number(v) {
					continue
				}
				if rival, isLent := s.lentTo[v]; !isLent || cmp.Or(nullsLast(r.time, latest[v], false), s.byRank(free[0], rival)) < 0 {
					s.lentTo[v], latest[v] = free[0], r.time
				}
			}
		}
	}
}

// pinnedValues resolves the pins that apply.
func (s *solution) pinnedValues(w *world) map[value]string {
	pinned := map[value]string{}
	for v, label := range w.pins {
		if w.record[v].isBarred || w.record[value{v.key, v.key.steps(v.text)}].isBarred {
			continue
		}
		if s.seen[v] == nil {
			v.text = v.key.steps(v.text)
		}
		if s.isPinned && s.seen[v] != nil {
			pinned[v] = label
		}
	}
	return pinned
}

// nearestLabels spreads the labels of a group's pins over its links, one ring of neighbours at a time.
func (s *solution) nearestLabels(pinned map[value]string) map[value]string {
	labels := maps.Clone(pinned)
	for {
		ring := map[value]string{}
		for l := range s.links {
			for here, there := range map[value]value{l.follower: l.leader, l.leader: l.follower} {
				if labels[here] != "" && labels[there] == "" && s.owner[here] == s.owner[there] {
					ring[there] = min(cmp.Or(ring[there], labels[here]), labels[here])
				}
			}
		}
		if len(ring) == 0 {
			return labels
		}
		maps.Copy(labels, ring)
	}
}

func (s *solution) applyPins(w *world) {
	pinned := s.pinnedValues(w)
	labels, byLabel := s.nearestLabels(pinned), map[string][]value{}
	for v, label := range labels {
		byLabel[label] = append(byLabel[label], v)
	}
	newLeader := func(v value) value {
		if labels[v] == "" {
			return v
		}
		return slices.MinFunc(byLabel[labels[v]], s.byLead)
	}
	isAlone := func(v value) bool {
		for other, label := range pinned {
			if other == v || s.owner[other] == s.owner[v] && label != labels[v] {
				return true
			}
		}
		return false
	}
	groups, owner := map[value][]value{}, map[value]value{}
	for leader, members := range s.groups {
		for _, v := range members {
			to := newLeader(leader)
			if isAlone(v) {
				to = newLeader(v)
			}
			if !slices.Contains(groups[to], v) {
				groups[to] = append(groups[to], v)
			}
			owner[v] = slices.MinFunc([]value{to, cmp.Or(owner[v], to)}, s.byRank)
		}
	}
	s.groups, s.owner = groups, owner
}

// issuedID is a row of the _ids table.
type issuedID struct {
	current     string
	issuedAt    int64
	keeper      value
	absentSince *int64
}

// keepIDs gives a stable id's groups their ids. Previous is nil for a first run.
func (s *solution) keepIDs(previous *solution, clock int64) {
	s.issued, s.stableIDs = map[string]issuedID{}, map[value]string{}
	if previous != nil {
		maps.Copy(s.issued, previous.issued)
		for leader := range previous.groups {
			if id := previous.idOf(leader); !previous.isStable {
				s.issued[id] = issuedID{current: id, issuedAt: clock}
			}
		}
	}
	before, held := maps.Clone(s.issued), map[value][]string{}
	for id := range before {
		s.findKeeper(id, previous, clock)
		if leader, isHeld := s.owner[s.issued[id].keeper]; isHeld {
			held[leader] = append(held[leader], id)
		}
	}
	for leader, members := range s.groups {
		best := slices.MinFunc(slices.DeleteFunc(slices.Clone(members), func(v value) bool { return s.owner[v] != leader }), s.byRank)
		if held[leader] != nil {
			s.stableIDs[leader] = s.chooseID(held[leader], best)
			continue
		}
		id := s.hashedID(leader)
		if _, taken := before[id]; taken {
			id = s.hashedID(value{leader.key, fmt.Sprint(leader.text, "\n", len(before))})
		}
		s.stableIDs[leader], s.issued[id] = id, issuedID{issuedAt: clock, keeper: best}
	}
	holderOf := func(id string) string { return s.stableIDs[s.owner[s.issued[id].keeper]] }
	for id, row := range s.issued {
		row.current = holderOf(id)
		if row.current == "" && before[id].current != id {
			row.current = holderOf(before[id].current)
		}
		s.issued[id] = row
	}
}

func (s *solution) findKeeper(id string, previous *solution, clock int64) {
	row := s.issued[id]
	options := []value{row.keeper}
	if row.keeper.key != nil {
		options = append(options, value{row.keeper.key, row.keeper.key.steps(row.keeper.text)})
	}
	for _, v := range slices.SortedFunc(maps.Keys(previous.owner), s.byRank) {
		isStrangers := func(other value) bool {
			_, wasThere := previous.owner[other]
			return other.key == row.keeper.key && s.owner[other] == s.owner[v] && (!wasThere || previous.idOf(previous.owner[other]) != id)
		}
		if previous.idOf(previous.owner[v]) == id && !s.heirless[id] && (v.key == row.keeper.key || !slices.ContainsFunc(slices.Collect(maps.Keys(s.owner)), isStrangers)) {
			options = append(options, v)
		}
	}
	switch found := slices.IndexFunc(options, func(v value) bool { return s.seen[v] != nil }); {
	case found >= 0:
		row.keeper, row.absentSince = options[found], nil
	case row.keeper.key == nil, row.absentSince != nil && clock-*row.absentSince >= int64((30*24*time.Hour).Seconds()):
		row.keeper, row.absentSince = value{}, nil
	case row.absentSince == nil:
		row.absentSince = &clock
	}
	s.issued[id] = row
}

func (s *solution) chooseID(ids []string, best value) string {
	isMerged := func(id string) int {
		return count([]string{id}, func(id string) bool { return s.issued[id].current != id })
	}
	chosen := slices.MinFunc(ids, func(a, b string) int {
		x, y := s.issued[a], s.issued[b]
		return cmp.Or(isMerged(a)-isMerged(b), s.number(x.keeper)-s.number(y.keeper), cmp.Compare(x.issuedAt, y.issuedAt), cmp.Compare(a, b))
	})
	row := s.issued[chosen]
	if s.number(best) < s.number(row.keeper) && count(ids, func(id string) bool { return s.issued[id].keeper.key == row.keeper.key }) == 1 {
		row.keeper = best
	}
	s.issued[chosen] = row
	return chosen
}

func (s *solution) issuedRecords() []record {
	var records []record
	for id, row := range s.issued {
		r := record{"id": id, "current_id": nil, "issued_at": row.issuedAt, "keeper_key": nil, "keeper": nil, "absent_since": row.absentSince}
		if row.current != "" {
			r["current_id"] = row.current
		}
		if row.keeper.key != nil {
			r["keeper_key"], r["keeper"] = row.keeper.key.name, row.keeper.text
		}
		records = append(records, r)
	}
	return records
}
