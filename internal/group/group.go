// Package group holds one group in memory: its key values, and the source rows that join them.
package group

import (
	"cmp"
	"maps"
	"slices"
)

// Value is a key value. Key is the key's number, from 1.
type Value struct {
	Key  int
	Text string
}

// Compare orders values by rank.
func Compare(a, b Value) int { return cmp.Or(a.Key-b.Key, cmp.Compare(a.Text, b.Text)) }

// Row stands for all rows of a table that hold the same values of a group.
type Row struct {
	Table  string
	Time   *int64 // the earliest
	Count  int64
	Values []Value // by rank
}

func compareRows(a, b *Row) int {
	return cmp.Or(slices.CompareFunc(a.Values, b.Values, Compare), cmp.Compare(a.Table, b.Table))
}

// Group answers the same whatever the order in which it was filled.
type Group struct {
	rows   map[Value][]*Row
	sorted bool
}

// New returns an empty group.
func New() *Group { return &Group{rows: map[Value][]*Row{}} }

// AddValue adds a member.
func (g *Group) AddValue(value Value) { g.rows[value] = nil }

// AddRow adds a row if two or more of its values are members, and forgets its other values.
func (g *Group) AddRow(row Row, values []Value) {
	for _, value := range values {
		if _, member := g.rows[value]; member && !slices.Contains(row.Values, value) {
			row.Values = append(row.Values, value)
		}
	}
	if len(row.Values) < 2 {
		return
	}
	slices.SortFunc(row.Values, Compare)
	for _, value := range row.Values {
		g.rows[value], g.sorted = append(g.rows[value], &row), false
	}
}

// Has reports whether a value is in the group.
func (g *Group) Has(value Value) bool {
	_, isMember := g.rows[value]
	return isMember
}

// Values returns the members by rank.
func (g *Group) Values() []Value { return slices.SortedFunc(maps.Keys(g.rows), Compare) }

// Rows returns the rows that join a value to others.
func (g *Group) Rows(value Value) []*Row {
	if !g.sorted {
		for _, rows := range g.rows {
			slices.SortFunc(rows, compareRows)
		}
		g.sorted = true
	}
	return g.rows[value]
}

// Neighbours returns the other values that share a row with one, by rank.
func (g *Group) Neighbours(value Value) []Value {
	seen := map[Value]bool{}
	for _, row := range g.rows[value] {
		for _, other := range row.Values {
			seen[other] = true
		}
	}
	delete(seen, value)
	return slices.SortedFunc(maps.Keys(seen), Compare)
}

// Step is a row that leads from one value to another.
type Step struct {
	From, To Value
	Row      *Row
}

// Walk yields the step that first reaches each value, nearest to the starts first.
func (g *Group) Walk(starts ...Value) func(yield func(Step) bool) {
	return func(yield func(Step) bool) {
		seen, queue := map[Value]bool{}, slices.Clone(starts)
		for _, start := range starts {
			seen[start] = true
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, row := range g.Rows(queue[0]) {
				for _, next := range row.Values {
					if !seen[next] && !yield(Step{queue[0], next, row}) {
						return
					} else if !seen[next] {
						seen[next], queue = true, append(queue, next)
					}
				}
			}
		}
	}
}

// Chain returns a shortest series of rows from one value to another, and whether there is one.
func (g *Group) Chain(from, to Value) ([]Step, bool) {
	reachedBy := map[Value]Step{}
	for step := range g.Walk(from) {
		reachedBy[step.To] = step
		if step.To == to {
			break
		}
	}
	var chain []Step
	for at := to; at != from; at = reachedBy[at].From {
		if reachedBy[at].Row == nil {
			return nil, false
		}
		chain = append(chain, reachedBy[at])
	}
	slices.Reverse(chain)
	return chain, true
}
