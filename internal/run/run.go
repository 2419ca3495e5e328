// Package run executes a config: it takes the lock, walks the planner's plan, and publishes last.
package run

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

type runner struct {
	Options
	config  *config.Unification
	engine  *engine.Engine
	store   store.Store
	lock    *store.Lock
	id      string
	started time.Time

	sources discover.Found
	// tables are those of the output schema, and previous its state, before this run changes either.
	tables   store.Listing
	previous *state.State
	// isRedo says that the last run had this run's clock and did not end cleanly, so this one stands in for it.
	isRedo bool
	// form is what this run's outputs are, and backing the table behind each view once it is published.
	form                           publish.Form
	backing                        map[string]string
	hasSentCommit, isCommitInDoubt bool
	// kept holds the table in which this run keeps each output for a rollback.
	kept map[string]string

	// forgotten is the record of erased people before this run, and revision how the run changes it.
	forgotten forgotten.Record
	revision  forgotten.Revision
	// These are set by Forget, and lift by Lift.
	eraser  Eraser
	changes []Change
	lift    func(context.Context, Site) ([]string, error)
	// warnedInSearch are the warnings that Forget need not give again when it builds the groups a second time.
	warnedInSearch []string
	// leftBehind says why old tables could not be dropped.
	leftBehind error

	summaryMutex sync.Mutex
	summary      *Summary
}

// OutputSchema is the schema of that name, or else the config's, on an engine.
func OutputSchema(e *engine.Engine, u *config.Unification, name string) layout.Schema {
	return e.Schema(diag.Fold(cmp.Or(name, u.Schema())))
}

func newRunner(e *engine.Engine, u *config.Unification, options Options) *runner {
	if options.Observe == nil {
		options.Observe = func(Event) {}
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	options.Data = cmp.Or(options.Data, filepath.Dir(u.Path))
	r := &runner{
		Options: options, config: u, engine: e, store: store.New(e, OutputSchema(e, u, options.Schema)),
		id: layout.NewRunID(), started: time.Now(), summary: NewSummary(),
	}
	r.summary.RunID, r.summary.Schema = r.id, r.store.Schema.Name
	return r
}

// Run builds and publishes a config's tables. It returns a summary even if it fails.
func Run(ctx context.Context, e *engine.Engine, u *config.Unification, options Options) (*Summary, error) {
	r := newRunner(e, u, options)
	return r.summedUp(r.run(ctx))
}

func (r *runner) summedUp(err error) (*Summary, error) {
	r.summary.Seconds = seconds(time.Since(r.started))
	r.summary.Fail(err)
	return r.summary, err
}

func (r *runner) run(ctx context.Context) error {
	if err := r.lookBeforeWriting(ctx); err != nil {
		return err
	}
	if r.eraser != nil || r.lift != nil {
		if r.previous == nil && !slices.ContainsFunc(r.config.Outputs(), r.tables.Has) {
			return ErrNothingPublished
		}
		r.keepForm()
	}
	return r.underLock(ctx, func(ctx context.Context) error { return r.blameChangedFile(ctx, r.runUnderLock(ctx)) })
}

// underLock does some work while it holds the lock, and cleans up after it.
func (r *runner) underLock(ctx context.Context, work func(context.Context) error) error {
	if err := r.takeLock(ctx); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	var heartbeat sync.WaitGroup
	heartbeat.Go(func() {
		if err := r.lock.Heartbeat(ctx, r.LockTimeout, r.warnOfHeartbeat); err != nil {
			stop(err)
		}
	})
	err := work(ctx)
	stop(nil)
	heartbeat.Wait()
	r.cleanUp(ctx, err != nil)
	return err
}

// lookBeforeWriting refuses a run whose sources, output schema or SQL are not as they must be.
func (r *runner) lookBeforeWriting(ctx context.Context) error {
	err := r.retry(ctx, plan.PrepareTask, func() error { return r.findSources(ctx) })
	for _, warning := range slices.Concat(r.config.Warnings, r.sources.Warnings) {
		r.warn("%s", warning.Brief())
	}
	if err != nil {
		return err
	}
	return r.retry(ctx, plan.PrepareTask, func() error {
		if err := r.readSchema(ctx); err != nil {
			return err
		}
		if err := r.refuseStrangers(); err != nil || r.eraser != nil || r.lift != nil {
			return err
		}
		if err := r.checkOtherRecords(ctx); err != nil || !r.hasExpectations() {
			return err
		}
		next, err := r.foresee(ctx)
		if err != nil {
			return err
		}
		return r.checkExpected(next)
	})
}

func (r *runner) findSources(ctx context.Context) (err error) {
	r.sources, err = discover.Sources(ctx, r.engine, r.config, r.Data)
	return err
}

func (r *runner) takeLock(ctx context.Context) error {
	isNew := false
	return r.retry(ctx, plan.PrepareTask, func() error {
		if len(r.tables) == 0 {
			created, err := r.engine.CreateSchema(ctx, r.store.Schema, r.Location)
			if err != nil {
				return err
			}
			isNew = isNew || created
		}
		lock, underLock, err := r.store.Acquire(ctx, r.tables, r.id, r.LockTimeout)
		if engine.IsRefusal(err) {
			return r.engine.ExplainFailedCreate(ctx, r.store.Schema, isNew, err)
		}
		if err != nil {
			return err
		}
		r.lock, r.store.RunID = lock, r.id
		r.noteTables(underLock)
		return nil
	})
}

func (r *runner) runUnderLock(ctx context.Context) error {
	if err := r.findAbilities(ctx); err != nil {
		return asTaskError(plan.PrepareTask, err)
	}
	mode, err := r.prepare(ctx)
	switch {
	case err != nil:
	case r.eraser != nil:
		mode, err = r.findPeople(ctx, mode)
	case r.lift != nil:
		mode, err = r.findLifted(ctx)
	}
	if err != nil || r.lift != nil && (r.DryRun || r.revision.Lifted == nil) {
		return err
	}
	w, err := r.startWalk(ctx, mode, planner.New)
	if err != nil {
		return err
	}
	if err := w.finish(ctx); err != nil {
		return err
	}
	if err := w.compareRows(ctx); err != nil {
		return err
	}
	if err := r.announceErasure(); err != nil || r.DryRun {
		return err
	}
	if err := w.publish(ctx); err != nil {
		return err
	}
	if r.revision.Erasure != nil {
		return r.expireAllSnapshots(ctx)
	}
	w.compact(ctx)
	r.expireSnapshots(ctx, !w.plan.Incremental)
	return nil
}

func (r *runner) warnOfHeartbeat(failure error) {
	r.warn("the lock's heartbeat failed; if that lasts for --lock-timeout, another run may take over: %v", failure)
}

func (r *runner) plannerInput(incremental bool) planner.Input {
	return planner.Input{
		Config: r.config, Target: r.engine.Target, Schema: r.store.Schema, Sources: r.sources.Tables, Incremental: incremental, Options: r.Options.Options,
		Forgotten: r.forgotten,
	}
}
