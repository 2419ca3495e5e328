package group

import (
	"maps"
	"slices"
)

// Suspicious reports whether the largest group dwarfs all but the top hundredth of the others.
// Sizes maps a group size to the number of such groups.
func Suspicious(sizes map[int64]int64) bool {
	const factor, leastTypical = 5, 4
	var groups int64
	for _, count := range sizes {
		groups += count
	}
	ascending := slices.Sorted(maps.Keys(sizes))
	typical, ordinary := int64(leastTypical), groups-1-groups/100
	for _, size := range ascending {
		if ordinary > 0 {
			typical, ordinary = max(typical, size), ordinary-sizes[size]
		}
	}
	return groups > 0 && ascending[len(ascending)-1] > factor*typical
}
