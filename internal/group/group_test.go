package group

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// partsWithout is a plain union-find over the rows, which returns the sizes of the parts that are left without a value.
func partsWithout(values []Value, rows [][]Value, removed Value) []int {
	parent := map[Value]Value{}
	find := func(v Value) Value {
		for parent[v] != (Value{}) {
			v = parent[v]
		}
		return v
	}
	for _, row := range rows {
		row = slices.DeleteFunc(slices.Clone(row), func(v Value) bool { return v == removed })
		for _, v := range row {
			if find(v) != find(row[0]) {
				parent[find(v)] = find(row[0])
			}
		}
	}
	sizes := map[Value]int{}
	for _, v := range values {
		if v != removed {
			sizes[find(v)]++
		}
	}
	return slices.Collect(maps.Values(sizes))
}

func TestCutsAgreeWithRemovingEachValue(t *testing.T) {
	for seed := range uint64(300) {
		random, g := rand.New(rand.NewPCG(seed, 0)), New()
		values, rows := []Value{{1, "0"}}, [][]Value{}
		for i := range 1 + random.IntN(12) {
			value := Value{1 + random.IntN(2), fmt.Sprint(i + 1)}
			row := []Value{value, values[random.IntN(len(values))], values[random.IntN(len(values))]}
			values, rows = append(values, value), append(rows, row[:2+random.IntN(2)])
		}
		want := map[Cut]bool{}
		for _, value := range values {
			g.AddValue(value)
			if parts := partsWithout(values, rows, value); len(parts) > 1 {
				want[Cut{value, len(parts), len(values) - 1 - slices.Max(parts)}] = true
			}
		}
		for _, row := range rows {
			g.AddRow(Row{}, row)
		}
		cuts := g.Cuts()
		if len(cuts) != len(want) || slices.ContainsFunc(cuts, func(c Cut) bool { return !want[c] || c.Detached > cuts[0].Detached }) {
			t.Fatalf("seed %d: want %v, got %v", seed, want, cuts)
		}
	}
}

func TestSuspicious(t *testing.T) {
	for _, c := range []struct {
		sizes map[int64]int64
		want  bool
	}{
		{nil, false},
		{map[int64]int64{1: 1000, 20: 1}, false},
		{map[int64]int64{1: 1000, 21: 1}, true},
		{map[int64]int64{3: 900, 30: 100, 140: 1}, false},
		{map[int64]int64{3: 1000, 5000: 3}, true},
	} {
		if Suspicious(c.sizes) != c.want {
			t.Errorf("want %t for %v", c.want, c.sizes)
		}
	}
}
