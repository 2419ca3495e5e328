package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/stage"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

var errNoRun = errors.New("no run has been published in this schema, so there is nothing to roll back")

// Rollback publishes the outputs and the state that the last run kept.
func Rollback(ctx context.Context, e *engine.Engine, u *config.Unification, options Options) (*Summary, error) {
	r := newRunner(e, u, options)
	return r.summedUp(r.rollBack(ctx))
}

func (r *runner) rollBack(ctx context.Context) error {
	if err := r.retry(ctx, plan.PrepareTask, func() error { return r.readSchema(ctx) }); err != nil {
		return err
	}
	if len(r.tables) == 0 {
		return errNoRun
	}
	r.keepForm()
	return r.underLock(ctx, func(ctx context.Context) error {
		if err := r.findAbilities(ctx); err != nil {
			return asTaskError(plan.PrepareTask, err)
		}
		dead := r.takeOver()
		if err := r.retry(ctx, plan.PrepareTask, func() error { return r.recoverDeadRuns(ctx, &dead, true) }); err != nil {
			return err
		}
		if r.previous.IsWhole() && r.previous.Runs[0].Mode == state.RollbackMode {
			r.warn("the last run is undone already, and a rollback goes back one run only")
			r.summary.Run, r.summary.Published, r.backing = r.previous.Runs[0].Run, true, r.previous.Backing
			return nil
		}
		moves, err := r.movesBack()
		if err != nil {
			return err
		}
		return r.undo(ctx, moves)
	})
}

// movesBack are the moves that undo the last run.
func (r *runner) movesBack() ([]publish.Move, error) {
	switch {
	case r.previous == nil:
		return nil, errNoRun
	case !r.previous.IsWhole():
		return nil, fmt.Errorf("the state table %s is damaged, so what was kept is not known: %s", layout.StateTable, r.previous.Damage)
	case r.previous.Runs[0].Mode == state.ForgetMode:
		return nil, errors.New("the last run was a forget, and going back past it would bring the erased people back")
	case len(r.previous.Runs) == 1:
		return nil, errors.New("the last run was the first, so there is none to go back to. Later runs can be undone if they have --keep-previous")
	case len(r.previous.Kept) == 0:
		return nil, errors.New("the last run kept nothing to go back to. To be able to undo a run, give it --keep-previous")
	}
	var moves []publish.Move
	for _, name := range slices.Sorted(maps.Keys(r.previous.Kept)) {
		move := publish.Move{Kind: r.kindOfReplacing(), Name: name, Staged: r.previous.Kept[name], Present: r.tables.FormOf(name)}
		switch {
		case move.Staged != "" && !r.tables.Has(move.Staged):
			return nil, fmt.Errorf("%s was kept in table %s, which is gone. Nothing was changed", name, move.Staged)
		case name == layout.StateTable, move.Staged != "" && r.tables.Has(name) && r.goesForward(name):
			continue
		case name == layout.ForgottenTable:
			move.Kind = publish.Replace
		case r.tables.Has(name) && !r.isOurs(name):
			return nil, fmt.Errorf("table %s was not created by idunify. Nothing was changed; rename it", name)
		case move.Staged == "":
			move.Kind = publish.Drop
		}
		for _, id := range r.config.IDs {
			if column := id.BucketColumn(name); column != "" {
				move.BucketColumn, move.Buckets = column, r.Buckets
			}
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// planUndo plans what the systems downstream need in order to follow some moves back.
func (r *runner) planUndo(ctx context.Context, moves []publish.Move) (*plan.Plan, error) {
	undo := planner.Undo{Target: r.engine.Target, Schema: r.store.Schema, Restored: stage.Restored{}}
	for _, move := range moves {
		if move.Kind != publish.Drop && r.tables.Has(move.Name) {
			undo.Restored[move.Name] = move.Staged
		}
	}
	for _, name := range r.previous.IDs {
		if id := (config.ID{Name: name}); undo.Restored[id.Output(config.Lookup)] != "" {
			undo.IDs = append(undo.IDs, name)
		}
	}
	var masters, compared []string
	for _, name := range slices.Sorted(maps.Keys(r.previous.Masters)) {
		list := name + config.RemovedSuffix
		if undo.Restored[name] != "" && (r.isOurs(list) && r.goesForward(list) || !r.tables.Has(list) && r.config.MasterOf(list) != nil) {
			masters, compared = append(masters, name), append(compared, name, undo.Restored[name], list)
		}
	}
	published, err := r.readPublished(ctx, compared)
	if err != nil {
		return nil, err
	}
	undo.Published, undo.Masters = published, slices.DeleteFunc(masters, func(name string) bool {
		return !stage.HasChangedAt(published.Columns[name]) || !stage.HasChangedAt(published.Columns[undo.Restored[name]])
	})
	return undo.Plan(), nil
}

// undo publishes the moves back, less those of the outputs that it builds anew.
func (r *runner) undo(ctx context.Context, moves []publish.Move) error {
	undone, restored := r.previous.Runs[0], r.previous.Runs[1]
	r.summary.Mode = state.RollbackMode
	r.summary.Reason = fmt.Sprintf("run %s is undone, and the tables are those of run %s of %s", undone.RunID, restored.RunID, restored.Time.Format(time.RFC3339))
	r.summary.Tables = restored.Tables
	for name, result := range restored.IDs {
		result.Changed = nil
		r.summary.IDs[name] = result
	}
	p, err := r.planUndo(ctx, moves)
	if err != nil {
		return err
	}
	w := r.walkOf(p)
	if err := w.finish(ctx); err != nil {
		return err
	}
	if err := w.readyHistories(ctx); err != nil {
		return err
	}
	for _, table := range w.staged {
		table.move.Present = r.tables.FormOf(table.move.Name)
		moves = append(slices.DeleteFunc(moves, func(move publish.Move) bool { return move.Name == table.move.Name }), table.move)
	}
	slices.SortFunc(moves, func(a, b publish.Move) int { return cmp.Compare(a.Name, b.Name) })
	return r.publishRollback(ctx, moves)
}

// noteUndone takes the answer to the question of how many ids a rollback changes.
func (w *walk) noteUndone(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	found, err := reviewer{walk: w, task: task, binder: binder}.ask(ctx, question)
	w.updateSummary(func(s *Summary) {
		result := s.IDs[question.Asks.ID]
		result.Changed = found.changed
		s.IDs[question.Asks.ID] = result
	})
	return err
}

func (r *runner) publishRollback(ctx context.Context, moves []publish.Move) error {
	r.backing = state.BackingAfter(r.previous.Backing, moves)
	publisher, staged := r.store.Publisher(), layout.StagedState(r.id)
	record := state.Rollback{RunID: r.id, Run: r.summary.Run, Clock: r.Now.Unix(), Undone: r.previous, Moves: moves, Backing: r.backing}
	err := r.retry(ctx, state.Task, func() error {
		create := publisher.Create(layout.NewTable{Table: r.store.Schema.Table(staged), Select: record.Select(publisher)})
		return r.store.Exec(ctx, state.Task, append([]string{publisher.Drop(staged)}, create...)...)
	})
	if err != nil {
		return asTaskError(state.Task, err)
	}
	commit := publisher.Commit(staged)
	if r.store.Can.Transactions {
		commit = publisher.Transaction(staged, nil, moves)
	}
	return r.timed(store.PublishTask, func() (string, error) { return "", r.commitAndMove(ctx, commit, moves) })
}
