//go:build cgo && unix

package engine

import "testing"

func TestDuckDBSparesMemoryForAWhileButAtMostHalf(t *testing.T) {
	const mebibyte = 1 << 20
	e := open(t, inMemory, "SET memory_limit = '400MiB'")
	hasLimit := func(want uint64) error {
		limit, err := e.memoryLimit(t.Context())
		if limit != want*mebibyte {
			t.Errorf("the limit is %d bytes, and should be %d MiB", limit, want)
		}
		return err
	}
	for spared, left := range map[uint64]uint64{100: 300, 300: 200} {
		must(t, e.SparingMemory(t.Context(), spared*mebibyte, func() error { return hasLimit(left) }))
		must(t, hasLimit(400))
	}
}
