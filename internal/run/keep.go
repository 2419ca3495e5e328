package run

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
)

const keepTask = "keep_previous"

// goesForward reports whether an output is a history of one of the last run's ids, or lists a master's removed ids. A rollback never takes rows from those.
func (r *runner) goesForward(output string) bool {
	for _, name := range r.previous.IDs {
		id := config.ID{Name: name}
		if slices.Contains([]string{id.Output(config.Changes), id.Output(config.SourceStats), id.Output(config.ResultStats)}, output) {
			return true
		}
	}
	master, isList := strings.CutSuffix(output, config.RemovedSuffix)
	_, isOfMaster := r.previous.Masters[master]
	_, isMaster := r.previous.Masters[output]
	return isList && isOfMaster && !isMaster
}

// keepPrevious copies the state and the outputs that this run changes. It returns where each is kept, with "" for one that is new.
func (w *walk) keepPrevious(ctx context.Context, moves []publish.Move) (map[string]string, error) {
	if !w.KeepPrevious || !w.previous.IsWhole() {
		return nil, nil
	}
	changed := map[string]plan.Output{layout.StateTable: {}}
	for _, move := range moves {
		if move.Kind == publish.Drop || !w.tables.Has(move.Name) || !w.goesForward(move.Name) {
			changed[move.Name] = plan.Output{BucketColumn: move.BucketColumn}
		}
	}
	for _, step := range w.duePatches() {
		changed[step.Output.Name] = step.Output
	}
	binder, kept := w.binder, map[string]string{}
	binder.Publishes = publish.View // for names that outlast the run
	var copies []dueStep
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		kept[name] = w.previous.Backing[name]
		if !w.tables.Has(name) || w.tables.Has(kept[name]) {
			continue
		}
		step := plan.Step{
			Purpose: name + " as it is, for `rollback`.", SQL: plan.SQL(w.engine.SQL.Render("all", w.store.Schema.Table(name))),
			Table: plan.Table{Label: "kept_" + name, Staged: true}, Output: changed[name],
		}
		kept[name], copies = binder.NameInSchema(step.Table), append(copies, dueStep{Step: step})
	}
	return kept, w.timed(keepTask, func() (string, error) { return "", w.runSteps(ctx, keepTask, binder, copies) })
}
