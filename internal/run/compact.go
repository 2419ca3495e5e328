package run

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// nightsToCompaction is how many incremental runs may leave small files and deleted rows in a table.
const nightsToCompaction = 5

// isCompactionDue reports whether an incremental run is the one that tidies up after those before it.
func (r *runner) isCompactionDue() bool {
	nights := slices.IndexFunc(r.previous.Runs, func(past state.PastRun) bool { return past.Mode != plan.ModeName(true) })
	if nights < 0 { // the state has dropped the last full run
		nights = int(r.previous.Runs[0].Number)
	}
	return (nights+1)%nightsToCompaction == 0
}

// tuneEmbedded fits DuckDB's joins to the kind of run, and has it compact its tables only when that is due.
func (r *runner) tuneEmbedded(ctx context.Context, incremental bool) error {
	if !r.engine.Embedded {
		return nil
	}
	settings := r.engine.SQL.Render("settings of a run", struct{ Incremental, Compacts bool }{incremental, !incremental || r.isCompactionDue()})
	return r.retry(ctx, plan.PrepareTask, func() error { return r.store.Exec(ctx, plan.PrepareTask, settings) })
}

// compact keeps a table that is merged into night after night as quick to read as a new one. A failure costs only a warning.
func (w *walk) compact(ctx context.Context) {
	if !w.plan.Incremental || !w.store.Can.PatchByMerge || w.form == publish.Views || !w.isCompactionDue() {
		return
	}
	var tables []string
	for _, step := range w.plan.Steps {
		if step.Swap != nil {
			tables = append(tables, step.Output.Name)
		}
	}
	err := w.timed(store.CompactTask, func() (string, error) {
		return "", w.retry(ctx, store.CompactTask, func() error {
			return store.InCatalog(ctx, w.store, tables, func(ctx context.Context, table string) error {
				return w.store.Exec(ctx, store.CompactTask, w.store.Publisher().Compact(table))
			})
		})
	})
	if err != nil {
		w.warn("the outputs were not compacted, so they get slower to read until the next full run: %v", err)
	}
}
