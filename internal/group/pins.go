package group

import (
	"maps"
	"slices"
)

// Labelled gives each value the label of the nearest pinned one, as a run does: over the links between a row's leader and its other values,
// with ties going to the smaller label. A value that no row leads to gets none.
func (g *Group) Labelled(pins map[Value]string) map[Value]string {
	labels := maps.Clone(pins)
	maps.DeleteFunc(labels, func(value Value, _ string) bool { return !g.Has(value) })
	for ring := maps.Clone(labels); len(ring) > 0; maps.Copy(labels, ring) {
		reached := map[Value]string{}
		for here, label := range ring {
			for _, there := range g.linked(here) {
				if rival, isReached := reached[there]; labels[there] == "" && (!isReached || label < rival) {
					reached[there] = label
				}
			}
		}
		ring = reached
	}
	return labels
}

// Has reports whether a value is in the group.
func (g *Group) Has(value Value) bool {
	_, isMember := g.rows[value]
	return isMember
}

func (g *Group) linked(value Value) []Value {
	var values []Value
	for _, row := range g.rows[value] {
		if row.Values[0] == value {
			values = append(values, row.Values[1:]...)
		} else {
			values = append(values, row.Values[0])
		}
	}
	return values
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
