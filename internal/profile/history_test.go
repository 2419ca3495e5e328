package profile

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMergedIDsAreTracedThroughChanges(t *testing.T) {
	latestFirst := []Change{
		{4, "split", "now", "parted"},
		{3, "merge", "parted", "now"},
		{3, "merge", "renamed", "now"},
		{2, "rename", "oldest", "renamed"},
		{1, "split", "stranger", "oldest"},
	}
	if diff := cmp.Diff([]string{"oldest", "renamed"}, mergedInto("now", latestFirst)); diff != "" {
		t.Error(diff)
	}
}
