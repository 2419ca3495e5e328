package run

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
)

var noon = time.Date(2025, 1, 10, 12, 0, 0, 0, time.UTC)

// afterAFullRun is a runner whose state was written a minute ago. It has no engine.
func afterAFullRun(t *testing.T) *runner {
	t.Helper()
	u, err := config.Load("../../examples/shop/unify.yml", config.Options{})
	if err != nil {
		t.Fatal(err)
	}
	r := &runner{Options: Defaults(), config: u, summary: NewSummary()}
	r.Now, r.Observe, r.RetryPause = noon, func(Event) {}, time.Millisecond
	r.previous = &state.State{
		Format:   layout.Format,
		Baseline: state.Baseline{Quality: state.Exact, Digest: u.IDsDigest(), LastFullRun: noon.Add(-time.Minute)}, Sources: map[int]state.Source{},
	}
	for _, table := range u.Tables {
		r.previous.Sources[table.Number] = state.Source{ColumnsDigest: r.sources.Tables.Of(table).Digest()}
	}
	return r
}

func TestTheModeFollowsTheState(t *testing.T) {
	lastFullRun := func(ago time.Duration) func(*runner) {
		return func(r *runner) { r.previous.Baseline.LastFullRun = noon.Add(-ago) }
	}
	for _, c := range []struct {
		change  func(*runner)
		missing string
		want    string
	}{
		{lastFullRun(0), "", "incremental"},
		{lastFullRun(60 * time.Hour), "", "incremental"},
		{lastFullRun(60*time.Hour + time.Second), "", "full: the last full run was 3 days ago"},
		{lastFullRun(-time.Second), "", "full: the last full run's clock, 2025-01-10T12:00:01Z, lies in the future"},
		{lastFullRun(0), "people", "incremental"},
		{lastFullRun(0), "person_id_graph", "full: the output table person_id_graph is missing"},
		{func(r *runner) { r.previous.Format-- }, "", "full: an earlier release wrote the state"},
		{func(r *runner) { r.forgotten.Entries++ }, "", "full: the record of erased people has changed"},
		{func(r *runner) { r.previous = nil }, "", "full: the state table idunify_state is missing"},
		{func(r *runner) { r.previous.Baseline.Digest = "other" }, "person_id_graph", "full: the config changed"},
		{func(r *runner) { r.previous.Baseline.Quality = state.AppendOnly }, "", "full: the last run was --append-only"},
		{func(r *runner) { r.previous.Baseline.Quality, r.AppendOnly = state.AppendOnly, true }, "", "incremental"},
		{func(r *runner) { delete(r.previous.Sources, 2) }, "", "full: the columns of table logins changed"},
	} {
		r := afterAFullRun(t)
		c.change(r)
		m := r.modeByState(func(table string) bool { return table != c.missing })
		if got := plan.ModeName(m.incremental) + ": " + m.reason; !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOnlyTransientFailuresAreRetried(t *testing.T) {
	for failure, wantTries := range map[error]int{&engine.Error{Transient: true}: 4, &engine.Error{}: 1, context.Canceled: 1, nil: 1} {
		r, tries := afterAFullRun(t), 0
		err := r.retry(t.Context(), "task", func() error {
			tries++
			return failure
		})
		if !errors.Is(err, failure) || tries != wantTries || len(r.summary.Warnings) != wantTries-1 {
			t.Errorf("%#v: got %v after %d tries, and warnings %q", failure, err, tries, r.summary.Warnings)
		}
	}
}

func TestAScratchTableIsDroppedAfterItsLastReader(t *testing.T) {
	links, days := plan.Table{Label: "links"}, plan.Table{Label: "days"}
	reads := plan.SQL(links.String() + days.String())
	scratch := newScratchTables(&plan.Plan{
		Steps:    []plan.Step{{Table: links}, {Table: days}, {SQL: reads}, {SQL: reads}},
		Measures: plan.Measures{Days: &days},
	})
	scratch.add(links, "drop links")
	scratch.add(days, "drop days")
	if drops := scratch.takeUnneeded([]int{0, 1, 3}); drops != nil {
		t.Errorf("dropped %q while a step has yet to read it", drops)
	}
	if drops := scratch.takeUnneeded([]int{2}); !slices.Equal(drops, []string{"drop links"}) {
		t.Errorf("dropped %q", drops)
	}
}
