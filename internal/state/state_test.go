package state_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
)

var (
	whole    = state.Row{Kind: "total", Table: 2, Amount: 9, Written: 9}
	baseline = state.Row{Kind: "baseline", Name: "digest", Detail: "exact", Time: 60}
	firstRun = state.Row{Kind: "run", Name: "a", Amount: 1, Time: 60, Detail: `{"mode":"full"}`}
)

func TestRowsBecomeATypedState(t *testing.T) {
	got := state.Decode([]state.Row{
		firstRun, {Kind: "run", Name: "b", Amount: 2, Time: 120, Detail: "{"}, baseline, whole,
		{Kind: "mark", Table: 1, Detail: "50"}, {Kind: "columns", Table: 1, Detail: "abc"}, {Kind: "master", Name: "people", Detail: "m"},
		{Kind: "id", Name: "person_id"}, {Kind: "rows before", Name: "enriched_x", Amount: 5}, {Kind: "rows added", Name: "enriched_x", Amount: 2},
		{Kind: "replace", Name: "person_id_lookup", Detail: "staged id", Amount: 8}, {Kind: "backing", Name: "people", Detail: "its table"}, {Kind: "a kind that only SQL reads"},
	})
	want := &state.State{
		Format: 2, LastStamp: 120,
		Runs: []state.PastRun{
			{RunID: "b", Number: 2, Time: time.Unix(120, 0), Run: state.Run{Reason: "its record is damaged"}},
			{RunID: "a", Number: 1, Time: time.Unix(60, 0), Run: state.Run{Mode: "full"}},
		},
		Baseline: state.Baseline{Quality: state.Exact, Digest: "digest", LastFullRun: time.Unix(60, 0)},
		Sources:  map[int]state.Source{1: {ColumnsDigest: "abc", Mark: "50"}}, Masters: map[string]string{"people": "m"},
		IDs: []string{"person_id"}, RowsAfter: map[string]int64{"enriched_x": 7}, Backing: map[string]string{"people": "its table"},
		Kept:  map[string]string{},
		Moves: []publish.Move{{Kind: publish.Replace, Name: "person_id_lookup", Staged: "staged", BucketColumn: "id", Buckets: 8}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, rows := range map[string][]state.Row{
		"it has 8 rows, and was written with 9": {firstRun, baseline, {Kind: "total", Table: 2, Amount: 8, Written: 9}},
		"it records no run":                     {baseline, whole},
		"":                                      {firstRun, baseline, whole},
	} {
		if got := state.Decode(rows).Damage; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if empty := state.Decode([]state.Row{{Kind: "total"}}); empty != nil {
		t.Errorf("a table without rows gave %+v", empty)
	}
	if missing := state.MissingColumn([]sqltype.Column{{Name: "format_version", Type: "integer"}, {Name: "kind", Type: "bigint"}}); missing != "kind" {
		t.Errorf("the missing column is %q", missing)
	}
}
