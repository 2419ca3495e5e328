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

// duePatches are the steps that change an output's rows as this run is published.
func (w *walk) duePatches() []plan.Step {
	var due []plan.Step
	for i, step := range w.plan.Steps {
		if step.Kind == plan.Patch && w.actions[i] == plan.Run {
			due = append(due, step)
		}
	}
	return due
}

// readySwaps has each swap merged into its output, or where this catalog can't do that, stand as a copy with the rows swapped.
func (w *walk) readySwaps(ctx context.Context) error {
	swaps := slices.DeleteFunc(w.duePatches(), func(step plan.Step) bool { return step.Swap == nil })
	if len(swaps) == 0 {
		return nil
	}
	canMerge, err := w.canChangeRows(ctx, (*store.Probe).TrySwap)
	if err != nil {
		return asTaskError(state.Task, err)
	}
	for _, step := range swaps {
		if canMerge {
			w.stage(stagedTable{step.Output, w.binder.Move(step)})
		} else if err := w.stageWhole(ctx, step.Output, step.SQL); err != nil {
			return err
		}
	}
	return nil
}

// compact keeps a table that is patched night after night as quick to read as a new one. A failure costs only a warning.
func (w *walk) compact(ctx context.Context) {
	if !w.plan.Incremental || !w.store.Can.PatchByMerge || w.form == publish.Views {
		return
	}
	nights := slices.IndexFunc(w.previous.Runs, func(past state.PastRun) bool { return past.Mode != plan.ModeName(true) })
	if nights < 0 { // the state has dropped the last full run
		nights = int(w.previous.Runs[0].Number)
	}
	if (nights+1)%nightsToCompaction != 0 {
		return
	}
	var tables []string
	for _, step := range w.plan.Steps {
		if step.Swap != nil {
			tables = append(tables, step.Output.Name)
		}
	}
	err := w.timed("compact", func() (string, error) {
		return "", w.retry(ctx, store.CleanUpTask, func() error {
			return store.InCatalog(ctx, w.store, tables, func(ctx context.Context, table string) error {
				return w.store.Exec(ctx, store.CleanUpTask, w.store.Publisher().Compact(table))
			})
		})
	})
	if err != nil {
		w.warn("the outputs were not compacted, so they get slower to read until the next full run: %v", err)
	}
}
