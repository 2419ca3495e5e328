package group

import (
	"maps"
	"slices"
)

// formed finds the groups that a run forms before pins apply. A claimed value counts as its owner's.
type formed struct {
	*Links
	roots map[Value]Value
}

// members returns the values of a value's group.
func (f formed) members(value Value) []Value {
	return f.reach(value, func(other Value) bool { return f.together(value, other) })
}

func (f formed) together(a, b Value) bool { return f.root(a) == f.root(b) }

// root stands for a value's group: the value of the do_not_merge_key that has it, or else its smallest.
func (f formed) root(value Value) Value {
	if root, isKnown := f.roots[value]; isKnown {
		return root
	}
	if owner, isClaimed := f.owner(value); isClaimed {
		f.roots[value] = owner
		return owner
	}
	var owners []Value
	unclaimed := f.reach(value, func(other Value) bool {
		owner, isClaimed := f.owner(other)
		if isClaimed {
			owners = append(owners, owner)
		}
		return !isClaimed
	})
	root := slices.MinFunc(unclaimed, Compare)
	if owners != nil {
		root = slices.MinFunc(owners, Compare)
	}
	for _, member := range unclaimed {
		f.roots[member] = root
	}
	return root
}

// owner is the smallest value of the do_not_merge_key that claims a value. Such a value claims itself.
func (f formed) owner(value Value) (owner Value, isClaimed bool) {
	if !f.firstKeyClaims || value.Key == 1 {
		return value, f.firstKeyClaims
	}
	if neighbours := f.of(value); len(neighbours) > 0 {
		return neighbours[0].Value, neighbours[0].Key == 1
	}
	return Value{}, false
}

// spread hands what some values have on to the rest of their groups, one ring of links at a time.
// A value that is offered several things at once takes the least.
func spread[T any](f formed, seeds map[Value]T, handOn func(T, neighbour) T, compare func(a, b T) int) map[Value]T {
	all := map[Value]T{}
	for ring := seeds; len(ring) > 0; {
		maps.Copy(all, ring)
		reached := map[Value]T{}
		for here, held := range ring {
			for _, next := range f.of(here) {
				if _, isDone := all[next.Value]; isDone || !f.together(here, next.Value) {
					continue
				}
				offer := handOn(held, next)
				if rival, isReached := reached[next.Value]; !isReached || compare(offer, rival) < 0 {
					reached[next.Value] = offer
				}
			}
		}
		ring = reached
	}
	return all
}
