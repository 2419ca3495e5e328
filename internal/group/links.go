package group

import (
	"maps"
	"slices"
)

// Link joins a value to the leader of a row that holds it, or to its leader in a parent id.
type Link struct {
	Follower, Leader Value
	// Since is the time of the earliest row that makes it.
	Since int64
}

type neighbour struct {
	Value
	since int64
}

// Links are those of some of an id's values, as a run has them before it forms groups.
// They note each other value that is asked about. An answer that is worked out from them holds once none is Missing.
type Links struct {
	// firstKeyClaims says that the first key is a do_not_merge_key.
	firstKeyClaims bool
	neighbours     map[Value][]neighbour // by rank, for each known value of the graph
	absent         map[Value]bool
	missing        map[Value]bool
}

// NewLinks knows no value yet.
func NewLinks(doNotMerge bool) *Links {
	return &Links{doNotMerge, map[Value][]neighbour{}, map[Value]bool{}, map[Value]bool{}}
}

// Missing returns the values that were asked about since the last Add, and are not known.
func (l *Links) Missing() []Value { return slices.SortedFunc(maps.Keys(l.missing), Compare) }

// Size is how many values of the graph are known.
func (l *Links) Size() int { return len(l.neighbours) }

// Add takes some values of the graph, with all of their links. A sought value that is not among them is not in the graph.
func (l *Links) Add(sought, found []Value, links []Link) {
	added := map[Value][]neighbour{}
	for _, value := range found {
		added[value] = nil
	}
	for _, link := range links {
		for _, ends := range [][2]Value{{link.Follower, link.Leader}, {link.Leader, link.Follower}} {
			if known, isFound := added[ends[0]]; isFound {
				added[ends[0]] = append(known, neighbour{ends[1], link.Since})
			}
		}
	}
	for _, value := range sought {
		_, isFound := added[value]
		l.absent[value] = !isFound
	}
	for _, neighbours := range added {
		slices.SortFunc(neighbours, func(a, b neighbour) int { return Compare(a.Value, b.Value) })
	}
	maps.Copy(l.neighbours, added)
	clear(l.missing)
}

func (l *Links) inGraph(value Value) bool {
	_, isKnown := l.neighbours[value]
	if !isKnown && !l.absent[value] {
		l.missing[value] = true
	}
	return isKnown
}

func (l *Links) of(value Value) []neighbour {
	if !l.inGraph(value) {
		return nil
	}
	return l.neighbours[value]
}

// reach returns a value, and all that links lead to over values that pass a test.
func (l *Links) reach(start Value, passes func(Value) bool) []Value {
	reached, seen := []Value{start}, map[Value]bool{start: true}
	for i := 0; i < len(reached); i++ {
		for _, next := range l.of(reached[i]) {
			if !seen[next.Value] && passes(next.Value) {
				reached = append(reached, next.Value)
			}
			seen[next.Value] = true
		}
	}
	return reached
}
