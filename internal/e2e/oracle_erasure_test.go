package e2e

import (
	"cmp"
	"slices"
)

// entry is what the record says of one value. A time of nil stands for no such entry.
type entry struct {
	absentUntil, lentUntil *int64
	// isBarred is unset once the value is lifted.
	isBarred bool
	// isShared says that it can't lead a later row, and isTheirs that it doesn't keep a lent value's row.
	isShared, isTheirs bool
}

// reading is one way in which a key's cells become texts.
type reading struct {
	key                     *key
	normalizes, isComposite bool
}

func (t *table) readingOf(column int) reading {
	k := t.keys[column]
	return reading{k, k.normalize && t.forms[column] != unnormalized, t.forms[column] == withNote}
}

func later(a, b *int64) *int64 {
	if a == nil || b != nil && *b > *a {
		return b
	}
	return a
}

func (e entry) with(other entry) entry {
	return entry{later(e.absentUntil, other.absentUntil), later(e.lentUntil, other.lentUntil), e.isBarred || other.isBarred, e.isShared || other.isShared, e.isTheirs || other.isTheirs}
}

// heldValue is a text in a row's key column, with the record's entry for it in any reading. Its value has no key if it is not valid today.
type heldValue struct {
	value
	entry
}

func (w *world) heldValues(t *table, r row) []heldValue {
	var held []heldValue
	for column, k := range t.keys {
		texts, invalid := t.texts(r, column)
		own, found := t.readingOf(column), make([]heldValue, max(1, len(texts)))
		for i, text := range texts {
			if text != "" && !slices.Contains(invalid, text) && patterns[k.pattern].valid(text) {
				found[i].value = value{k, text}
			}
		}
		for _, normalizes := range []bool{false, true} {
			if normalizes != own.normalizes && !w.readings[reading{k, normalizes, own.isComposite}] {
				continue
			}
			spelt, _ := t.textsBy(&key{normalize: normalizes}, r, column)
			for i, text := range spelt {
				found[i].entry = found[i].with(w.record[value{k, text}])
			}
		}
		held = append(held, found...)
	}
	return held
}

// isAbsent says whether a row counts as a forgotten person's.
func (w *world) isAbsent(t *table, r row) bool {
	held := w.heldValues(t, r)
	ids := w.idsOf(t)
	lends := func(id *identity) bool { return slices.ContainsFunc(id.keys(), func(k *key) bool { return k.lends }) }
	lenders := ids
	if slices.ContainsFunc(ids, lends) {
		lenders = slices.DeleteFunc(slices.Clone(ids), func(id *identity) bool { return !lends(id) })
	}
	var all entry
	isSomebodyElses := false
	for _, h := range held {
		all = all.with(h.entry)
		isSomebodyElses = isSomebodyElses || !h.isTheirs && slices.ContainsFunc(lenders, func(id *identity) bool { return slices.Contains(id.keys(), h.key) })
	}
	until := all.absentUntil
	if !isSomebodyElses {
		until = later(until, all.lentUntil)
	}
	hasNewLeader := slices.ContainsFunc(ids, func(id *identity) bool {
		s := solution{identity: id}
		leading := slices.DeleteFunc(slices.Clone(held), func(h heldValue) bool { return h.isShared || s.number(h.value) == 0 })
		slices.SortFunc(leading, func(a, b heldValue) int { return s.byRank(a.value, b.value) })
		return slices.ContainsFunc(leading, func(h heldValue) bool { return h.value == leading[0].value && !h.isBarred })
	})
	return until != nil && (r.time == nil || *r.time <= *until) || all.isBarred && !hasNewLeader
}

// use is a row that holds a value.
type use struct {
	// leader is that of the row's group. It is the zero value for a row of blocked values alone.
	leader  value
	time    *int64
	blocked []value
}

func (s *solution) uses(w *world) map[value][]use {
	uses := map[value][]use{}
	for _, t := range s.tables(w) {
		for _, r := range t.counted() {
			one := use{time: r.time, blocked: slices.DeleteFunc(s.validValues(t, r), func(v value) bool { return s.blocked[v] == 0 })}
			if free := s.rowValues(t, r); len(free) > 0 {
				one.leader = s.owner[free[0]]
			}
			for _, v := range s.validValues(t, r) {
				uses[v] = append(uses[v], one)
			}
		}
	}
	return uses
}

// erase records the person whose group a leader leads, and who was named by one of their values.
func (w *world) erase(s *solution, leader, named value, clock int64) {
	uses, pinned := s.uses(w), s.pinnedValues(w)
	until := later(&clock, s.seenAs(s.groups[leader]).last)
	isOfOthers := func(u use) bool { return u.leader != leader && u.leader != value{} }
	isLent := func(v value) bool { return s.lentTo[v] != value{} && s.owner[s.lentTo[v]] == leader }
	var forgotten, lent, beside, blocked []value
	for _, v := range s.groups[leader] {
		switch {
		case len(s.idsSharing([]value{v})) > 1:
		case s.number(v) > 1 && v != named && pinned[v] == "" && slices.ContainsFunc(uses[v], isOfOthers):
			lent = append(lent, v)
		default:
			forgotten = append(forgotten, v)
		}
	}
	for v := range s.blocked {
		for _, u := range uses[v] {
			if isLent(v) && u.leader == (value{}) {
				beside = append(beside, slices.DeleteFunc(slices.Clone(u.blocked), func(b value) bool { return s.lentTo[b] != value{} && s.byRank(b, v) <= 0 })...)
			}
		}
		switch {
		case slices.Contains(s.groups[leader], v), !slices.ContainsFunc(uses[v], func(u use) bool { return u.leader == leader }):
			continue
		case !slices.ContainsFunc(uses[v], isOfOthers) && s.seen[v] == nil:
			forgotten = append(forgotten, v)
		case isLent(v):
			lent = append(lent, v)
		default:
			blocked = append(blocked, v)
			continue
		}
		for _, u := range uses[v] {
			if !isOfOthers(u) {
				until = later(until, u.time)
			}
		}
	}
	w.enter(forgotten, entry{absentUntil: until, isBarred: true, isTheirs: true})
	w.enter(lent, entry{lentUntil: until, isShared: true, isTheirs: true})
	w.enter(beside, entry{isShared: true, isTheirs: true})
	w.enter(blocked, entry{isShared: true})
}

func (w *world) enter(values []value, e entry) {
	for _, v := range values {
		w.record[v] = w.record[v].with(e)
		for _, t := range w.tables {
			t.isAbsent = func(r row) bool { return w.isAbsent(t, r) }
			for column := range t.keys {
				w.readings[t.readingOf(column)] = cmp.Or(w.readings[t.readingOf(column)], t.keys[column] == v.key && len(w.idsOf(t)) > 0)
			}
		}
	}
}

func (w *world) idsOf(t *table) []*identity {
	return slices.DeleteFunc(slices.Clone(w.ids), func(id *identity) bool { return !slices.Contains(id.tables(w), t) })
}
