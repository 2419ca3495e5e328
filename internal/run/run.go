// Package run executes a plan: it takes the lock, learns the facts, loops until converged, and publishes last.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/discover"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/state"
)

// cleanUpTime bounds what a run does after it has failed or was cancelled.
const cleanUpTime = 2 * time.Minute

type runner struct {
	Options
	engine  *engine.Engine
	store   state.Store
	lock    *state.Lock
	input   planner.Input
	started time.Time

	mutex   sync.Mutex // guards summary while tasks run
	summary *Summary
}

// OutputSchema is the schema of that name, or else the config's, on an engine.
func OutputSchema(e *engine.Engine, u *config.Unification, name string) layout.Schema {
	return layout.Schema{Catalog: e.Catalog, Name: diag.Fold(cmp.Or(name, u.Schema()))}
}

func newRunner(e *engine.Engine, u *config.Unification, options Options) *runner {
	if options.Observe == nil {
		options.Observe = func(Event) {}
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	options.Data = cmp.Or(options.Data, filepath.Dir(u.Path))
	schema := OutputSchema(e, u, options.Schema)
	r := &runner{Options: options, engine: e, store: state.Store{Engine: e, Schema: schema}, started: time.Now(), summary: NewSummary()}
	r.input = planner.Input{Config: u, Target: e.Target, Schema: schema, Options: options.Options}
	r.input.Now, r.input.Outcomes = new(options.Now.Unix()), map[*config.ID]planner.Outcome{}
	r.input.RunID = layout.NewRunID()
	r.summary.RunID, r.summary.Schema = r.input.RunID, schema.Name
	return r
}

// Run builds and publishes a config's tables. It returns a summary even if it fails.
func Run(ctx context.Context, e *engine.Engine, u *config.Unification, options Options) (*Summary, error) {
	r := newRunner(e, u, options)
	err := r.run(ctx)
	r.summary.Seconds = seconds(time.Since(r.started))
	r.summary.Fail(err)
	return r.summary, err
}

// Fail records an error, if there is one.
func (s *Summary) Fail(err error) {
	if err == nil {
		return
	}
	s.Error = err.Error()
	if task, ok := errors.AsType[*TaskError](err); ok {
		s.FailedTask = task.Task
	}
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func (r *runner) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	r.mutex.Lock()
	r.summary.Warnings = append(r.summary.Warnings, text)
	r.mutex.Unlock()
	r.Observe(Event{Kind: Warned, Text: text})
}

func (r *runner) run(ctx context.Context) (err error) {
	if err := r.findSources(ctx); err != nil {
		return err
	}
	listing, err := r.inspectSchema(ctx)
	if err != nil {
		return err
	}
	if len(listing) == 0 {
		if err := r.engine.CreateSchema(ctx, r.store.Schema, r.Location); err != nil {
			return fmt.Errorf("creating schema %s: %w", r.store.Schema.Name, err)
		}
	}
	if r.lock, listing, err = r.store.Acquire(ctx, listing, r.input.RunID, r.LockTimeout); err != nil {
		return err
	}
	r.store.RunID = r.input.RunID
	ctx, stop := context.WithCancelCause(ctx)
	var heartbeat sync.WaitGroup
	heartbeat.Go(func() {
		if err := r.lock.Heartbeat(ctx, r.LockTimeout); err != nil {
			stop(err)
		}
	})
	defer func() {
		stop(nil)
		heartbeat.Wait()
		r.cleanUp(ctx, err != nil)
	}()
	if err := r.begin(ctx, listing); err != nil {
		return err
	}
	return r.build(ctx)
}

func (r *runner) findSources(ctx context.Context) error {
	found, err := discover.Sources(ctx, r.engine, r.input.Config, r.Data)
	r.input.Sources = found.Tables
	for _, warning := range slices.Concat(r.input.Config.Warnings, found.Warnings) {
		r.warn("%s", warning.Brief())
	}
	return err
}

// replaces reports whether the run would replace a table of that name.
func (r *runner) replaces() func(table string) bool {
	outputs := r.input.Config.Outputs()
	return func(table string) bool {
		return slices.Contains(outputs, table) || r.KeepDebugTables && r.isLeftOver(table)
	}
}

// isLeftOver reports whether a table is one that only some runs of an id make.
func (r *runner) isLeftOver(table string) bool {
	return slices.ContainsFunc(r.input.Config.IDs, func(id *config.ID) bool {
		return id.IsLoopTable(table) || table == id.Output(config.BlockedKeys)
	})
}

// inspectSchema refuses a schema that the run must not write to, before it writes anything.
func (r *runner) inspectSchema(ctx context.Context) (state.Listing, error) {
	replaces := r.replaces()
	var listing state.Listing
	err := r.retry(ctx, "prepare", func(bool) (err error) {
		if listing, err = r.store.List(ctx, replaces); err != nil {
			return err
		}
		return r.store.CheckFormat(ctx, listing)
	})
	var strangers []string
	for name, comment := range listing {
		// A table that vanished while it was listed has no comment either; that takes a run, which holds a lock.
		if replaces(name) && comment != layout.Comment && !listing.Has(layout.CommitTable) {
			strangers = append(strangers, name)
		}
	}
	if slices.Sort(strangers); err == nil && strangers != nil {
		err = fmt.Errorf("schema %s has tables that idunify did not create, under names that it would write: %s. "+
			"Nothing was changed; rename them, or choose another --schema", r.store.Schema.Name, strings.Join(strangers, ", "))
	}
	return listing, err
}

// cleanUp leaves a committed run's staged tables for the next run to publish, and drops all else of this run.
func (r *runner) cleanUp(ctx context.Context, failed bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	var err error
	if failed {
		err = r.endQueries(ctx, "")
	}
	var listing state.Listing
	if err == nil {
		listing, err = r.store.List(ctx, nil)
	}
	if err == nil && !listing.Has(layout.CommitTable) {
		err = r.store.DropScratch(ctx, listing, func(run string) bool { return run == r.input.RunID })
	}
	if err != nil {
		r.warn("scratch tables were left for the next run to drop: %v", err)
	}
	if err := r.lock.Release(ctx); err != nil {
		r.warn("the lock was not released; the next run takes it over, or use `idunify unlock`: %v", err)
	}
}

// endQueries ends what is still running of one of this run's tasks, or with "" of all of them.
func (r *runner) endQueries(ctx context.Context, task string) error {
	_, err := r.engine.EndQueries(ctx, r.store.Tag(task), func(tag string) bool { return task != "" && tag != r.store.Tag(task) })
	return err
}
