package group

import (
	"cmp"
	"slices"
)

// Cut is what would become of a group if one value were invalid.
type Cut struct {
	Value Value
	// Pieces is how many groups would be left, and Detached how many values would be outside the largest of them.
	Pieces, Detached int
}

// Cuts returns the values whose removal splits the group, those that detach most first.
// They are the articulation points of the graph in which each row is joined to its values.
func (g *Group) Cuts() []Cut {
	search := cutSearch{g: g, valueOrder: map[Value]int{}, rowOrder: map[*Row]int{}}
	var cuts []Cut
	for _, root := range g.Values() {
		if search.valueOrder[root] != 0 {
			continue
		}
		search.found = nil
		_, size := search.value(root)
		for _, below := range search.found {
			cut, above := Cut{Value: below.value, Pieces: below.pieces}, size-1-below.total
			if above > 0 {
				cut.Pieces++
			}
			cut.Detached = size - 1 - max(above, below.largest)
			if cut.Pieces > 1 {
				cuts = append(cuts, cut)
			}
		}
	}
	slices.SortFunc(cuts, func(a, b Cut) int { return cmp.Or(b.Detached-a.Detached, b.Pieces-a.Pieces, Compare(b.Value, a.Value)) })
	return cuts
}

// branches are the parts of the search tree that hang on a value alone.
type branches struct {
	value                  Value
	pieces, total, largest int
}

// cutSearch is a depth-first search. Each visit returns the earliest node that its subtree reaches, and the subtree's values.
type cutSearch struct {
	g          *Group
	valueOrder map[Value]int
	rowOrder   map[*Row]int
	visits     int
	found      []branches
}

func (s *cutSearch) value(value Value) (earliest, size int) {
	s.visits++
	order, below := s.visits, branches{value: value}
	s.valueOrder[value], earliest, size = order, order, 1
	for _, row := range s.g.Rows(value) {
		reached, values := s.rowOrder[row], 0
		if reached == 0 {
			reached, values = s.row(row)
		}
		earliest, size = min(earliest, reached), size+values
		if reached >= order && values > 0 {
			below.pieces, below.total, below.largest = below.pieces+1, below.total+values, max(below.largest, values)
		}
	}
	if below.pieces > 0 {
		s.found = append(s.found, below)
	}
	return earliest, size
}

func (s *cutSearch) row(row *Row) (earliest, size int) {
	s.visits++
	s.rowOrder[row], earliest = s.visits, s.visits
	for _, value := range row.Values {
		reached, values := s.valueOrder[value], 0
		if reached == 0 {
			reached, values = s.value(value)
		}
		earliest, size = min(earliest, reached), size+values
	}
	return earliest, size
}
