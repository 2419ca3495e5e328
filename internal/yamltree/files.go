package yamltree

import (
	"maps"
	"os"
	"slices"

	"github.com/idunify/idunify/internal/diag"
)

// Files lists a file and those that it includes, as far as they can be read. A pipe is not read, since it gives its text only once.
func Files(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	r := reader{files: map[string]*Node{}}
	r.file(path, diag.Position{})
	return append([]string{path}, slices.Sorted(maps.Keys(r.files))...)
}
