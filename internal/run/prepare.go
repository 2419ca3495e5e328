package run

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// deadRuns is what is known of the runs that did not end cleanly.
type deadRuns struct {
	ids []string
	// hadCommit says that the last of them died after its commit.
	hadCommit bool
}

// takeOver names the runs whose lock this one took.
func (r *runner) takeOver() deadRuns {
	var dead deadRuns
	for _, holder := range r.lock.Previous {
		dead.ids = append(dead.ids, holder.RunID)
		r.warn("took over the lock of a dead run: %s", diag.Printable(holder.String()))
	}
	return dead
}

// prepare clears up after dead runs, reads what the last good one left, and chooses between a full and an incremental run.
func (r *runner) prepare(ctx context.Context) (chosen mode, err error) {
	dead := r.takeOver()
	// A dead run's query may have committed since the schema was listed.
	isListingStale := len(dead.ids) > 0
	err = r.timed(plan.PrepareTask, func() (string, error) {
		return "", r.retry(ctx, plan.PrepareTask, func() (err error) {
			relist := isListingStale
			isListingStale = true
			if err := r.recoverDeadRuns(ctx, &dead, relist); err != nil {
				return err
			}
			chosen, err = r.chooseMode(ctx)
			return err
		})
	})
	if err != nil {
		return mode{}, err
	}
	if dead.hadCommit {
		r.warn("finished publishing a run that was interrupted after its commit")
	}
	if r.previous.IsWhole() {
		last := r.previous.Runs[0]
		r.isRedo = (dead.hadCommit || slices.Contains(dead.ids, last.RunID)) && last.Time.Unix() == r.Now.Unix()
	}
	if err := r.checkIssuedIDs(ctx); err != nil {
		return mode{}, err
	}
	if err := r.checkForgotten(); err != nil {
		return mode{}, err
	}
	r.warnOfOrphans()
	return chosen, r.checkSkips()
}

// checkIssuedIDs looks twice before it takes an _ids table for lost, since nothing can compute its merged ids again.
func (r *runner) checkIssuedIDs(ctx context.Context) error {
	for _, id := range r.config.IDs {
		name := id.Output(config.IssuedIDs)
		if !id.Stable || r.tables.Has(name) || !r.previous.IsWhole() || !slices.Contains(r.previous.Outputs, name) {
			continue
		}
		if err := r.retry(ctx, plan.PrepareTask, func() error { return r.readSchema(ctx) }); err != nil {
			return err
		}
		if !r.tables.Has(name) {
			r.warn("%s is missing, so it is rebuilt from the last run's ids; those that were merged away before can no longer be followed", name)
		}
	}
	return nil
}

// recoverDeadRuns ends their queries, finishes a commit, and drops their scratch tables. It leaves r.tables and r.previous current.
func (r *runner) recoverDeadRuns(ctx context.Context, dead *deadRuns, relist bool) error {
	endedSome, err := r.store.EndOthersQueries(ctx)
	if err != nil {
		return err
	}
	if relist || endedSome {
		err = r.readSchema(ctx)
	} else {
		err = r.readState(ctx)
	}
	if err != nil {
		return err
	}
	if r.tables.Has(layout.CommitTable) {
		dead.hadCommit = true
		if err := r.store.Recover(ctx, r.tables); err != nil {
			return err
		}
		if err := r.readSchema(ctx); err != nil {
			return err
		}
		if err := r.refuseStrangers(); err != nil {
			return err
		}
	}
	for name := range r.tables {
		dead.ids = append(dead.ids, layout.ScratchRun(name))
	}
	return r.store.DropTables(ctx, r.tables, r.tables.Where(r.isOfDeadRun))
}
