package run

import (
	"context"
	"errors"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/store"
)

// publish records the state, commits it, and moves the tables into place.
func (w *walk) publish(ctx context.Context) error {
	if err := w.checkFiles(); err != nil {
		return err
	}
	moves, err := w.recordState(ctx)
	if err != nil {
		return err
	}
	staged := layout.StagedState(w.id)
	commit := w.binder.Commit(staged)
	if w.store.Can.Transactions {
		commit = w.binder.Transaction(staged, w.patches(), moves)
	}
	return w.timed(store.PublishTask, func() (string, error) { return "", w.commitAndMove(ctx, commit, moves) })
}

func (w *walk) patches() []string {
	var statements []string
	for _, step := range w.duePatches() {
		if step.Swap == nil {
			statements = append(statements, w.binder.Statement(step))
		}
	}
	return statements
}

// commitAndMove starts each try from what the schema shows, not from what was sent.
func (r *runner) commitAndMove(ctx context.Context, commit []string, moves []publish.Move) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	// Stopping now would only leave the rest to the next run, with tables of two runs side by side until then.
	ctx = context.WithoutCancel(ctx)
	isCommitted := false
	err := r.retry(ctx, store.PublishTask, func() error {
		listing, err := r.lock.Verify(ctx)
		if err != nil {
			return err
		}
		switch {
		case isCommitted:
		case listing.Has(layout.StagedState(r.id)):
			r.hasSentCommit = true
			if err := r.commit(ctx, commit); err != nil {
				return err
			}
			listing[layout.CommitTable] = engine.Listed{}
		case !r.hasSentCommit:
			return errors.New("this run's scratch tables were dropped by someone else")
		}
		isCommitted = true
		if r.store.Can.Transactions {
			return nil
		}
		return r.store.FinishCommit(ctx, listing, moves)
	})
	r.summary.Published = err == nil
	r.isCommitInDoubt = r.hasSentCommit && !isCommitted && !r.store.Can.RenameTable
	if err != nil && isCommitted {
		return because(ErrUnfinished, "%w\nThe run is committed, but not all of its tables are in place; the next run starts by finishing that", err)
	}
	return err
}

// commit sends the commit. One that was sent twice fails the second time, so after a failure the state decides.
func (r *runner) commit(ctx context.Context, commit []string) error {
	var failure error
	if r.store.Can.Transactions {
		failure = r.engine.Exec(ctx, r.store.Statement(store.PublishTask, commit...))
	} else {
		failure = r.store.Exec(ctx, store.PublishTask, commit...)
	}
	if failure == nil {
		return nil
	}
	listing, err := r.store.List(ctx)
	if err != nil {
		return failure
	}
	current, err := r.store.Read(ctx, listing)
	if err == nil && current.IsWhole() && current.Runs[0].RunID == r.id {
		return nil
	}
	return failure
}
