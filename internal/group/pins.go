package group

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Forecast works out what a run will make of some pins. Make a new one when its links have grown.
type Forecast struct {
	formed
	pins   map[Value]string
	labels map[Value]string
	// contested says, by root, whether a group that has its labels has several.
	contested map[Value]bool
}

// Forecast takes the label of each pinned value.
func (l *Links) Forecast(pins map[Value]string) Forecast {
	return Forecast{formed{l, map[Value]Value{}}, pins, map[Value]string{}, map[Value]bool{}}
}

// label is that of the nearest pin in the value's group, with ties going to the smaller, or "" if the group has no pin.
func (f Forecast) label(value Value) string {
	root := f.root(value)
	if _, isLabelled := f.contested[root]; isLabelled {
		return f.labels[value]
	}
	pinned, labels := map[Value]string{}, map[string]bool{}
	for _, member := range f.members(value) {
		if label, isPinned := f.pins[member]; isPinned {
			pinned[member], labels[label] = label, true
		}
	}
	f.contested[root] = len(labels) > 1
	maps.Copy(f.labels, spread(f.formed, pinned, func(label string, _ neighbour) string { return label }, cmp.Compare))
	return f.labels[value]
}

// followsClaimers reports whether a claimed value stays in the group of each value that claims it.
func (f Forecast) followsClaimers(value Value) bool {
	return f.pins[value] == "" && (f.label(value) == "" || !f.contested[f.root(value)])
}

// pinnedTo returns the values of the graph that a pin gives a label.
func (f Forecast) pinnedTo(label string) []Value {
	var values []Value
	for value, own := range f.pins {
		if own == label && f.inGraph(value) {
			values = append(values, value)
		}
	}
	return values
}

// Person returns the values of the group that a label will have, by rank.
func (f Forecast) Person(label string) []Value {
	person := map[Value]bool{}
	for _, pinned := range f.pinnedTo(label) {
		if person[pinned] {
			continue
		}
		for _, member := range f.members(pinned) {
			if f.label(member) == label {
				person[member] = true
			}
		}
	}
	for _, claimer := range slices.Collect(maps.Keys(person)) {
		if !f.firstKeyClaims || claimer.Key != 1 {
			continue
		}
		for _, claimed := range f.of(claimer) {
			if claimed.Key != 1 && f.followsClaimers(claimed.Value) {
				person[claimed.Value] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(person), Compare)
}

// way is how a value is joined to a pin: by so many links, since a time.
type way struct {
	links int
	since int64
}

func compareWays(a, b way) int { return cmp.Or(a.links-b.links, cmp.Compare(a.since, b.since)) }

// Heirs says which of some values keep the labels that they have, if each is to be a person of its own.
// A label stays with a value that is pinned to it; then with the nearest to its other pins, the one joined to them first, and the best by rank.
func (f Forecast) Heirs(values []Value) map[Value]string {
	rivals := map[string][]Value{}
	for _, value := range values {
		if label := f.label(value); label != "" {
			rivals[label] = append(rivals[label], value)
		}
	}
	heirs := map[Value]string{}
	for label, candidates := range rivals {
		pinned := slices.DeleteFunc(slices.Clone(candidates), func(value Value) bool { return f.pins[value] != label })
		if len(pinned) > 0 {
			candidates = pinned
		}
		heirs[f.nearest(candidates, label)] = label
	}
	return heirs
}

func (f Forecast) nearest(candidates []Value, label string) Value {
	otherPins := map[Value]way{}
	for _, value := range f.pinnedTo(label) {
		if !slices.Contains(candidates, value) {
			otherPins[value] = way{since: math.MinInt64}
		}
	}
	ways := spread(f.formed, otherPins, func(w way, next neighbour) way { return way{w.links + 1, max(w.since, next.since)} }, compareWays)
	none := way{links: math.MaxInt32}
	return slices.MinFunc(candidates, func(a, b Value) int {
		return cmp.Or(compareWays(cmp.Or(ways[a], none), cmp.Or(ways[b], none)), Compare(a, b))
	})
}
