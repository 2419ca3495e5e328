package run

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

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
			continue
		}
		if err := w.stageWhole(ctx, step.Output, step.SQL); err != nil {
			return err
		}
	}
	return nil
}
