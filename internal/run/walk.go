package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/state"
)

// DefaultParallel hides the time that a statement spends outside the engine's workers.
const DefaultParallel = 3

// walk is a run's way through one plan.
type walk struct {
	*runner
	plan    *plan.Plan
	tasks   []plan.Task // those that have yet to start
	scratch *scratchTables
	// parameters are all set by the time that tasks run side by side.
	parameters map[plan.Parameter]string

	mutex   sync.Mutex // guards the fields below
	binder  bind.Binder
	facts   plan.Facts
	actions []plan.Action
	// staged holds the tables that are built and will be published.
	staged  []stagedTable
	tripped []trip
	// guarded is what the state keeps for the next run's guards.
	guarded []state.Row
}

// walkOf starts a walk through any plan.
func (r *runner) walkOf(p *plan.Plan) *walk {
	w := &walk{runner: r, plan: p, tasks: plan.Tasks(p.Steps), scratch: newScratchTables(p), facts: plan.Facts{}}
	w.parameters = map[plan.Parameter]string{
		{Kind: plan.Clock}: r.engine.SQL.Render("bigint", r.Now.Unix()), {Kind: plan.FreeStamp}: r.engine.SQL.Render("bigint", r.previous.FreeStamp()),
	}
	w.binder = bind.Binder{
		Publisher: r.store.Publisher(), RunID: r.id, Buckets: r.Buckets, Publishes: r.kindOfReplacing(),
		Parameters: func(parameter plan.Parameter) string { return w.parameters[parameter] },
	}
	w.settle(nil)
	return w
}

// newWalk settles the facts of a run's plan that are known before it starts.
func (r *runner) newWalk(p *plan.Plan) *walk {
	w, incremental := r.walkOf(p), p.Incremental
	known := plan.Facts{}
	for _, id := range r.config.IDs {
		tables := []string{id.Output(config.Graph), id.Output(config.Lookup), id.Output(config.KeyList)}
		known[plan.Fact{Kind: plan.WasPublished, ID: id.Name}] = !slices.ContainsFunc(tables, func(name string) bool { return !r.tables.Has(name) })
		known[plan.Fact{Kind: plan.HasIssuedIDs, ID: id.Name}] = r.tables.Has(id.Output(config.IssuedIDs))
	}
	for _, master := range r.config.Masters {
		changed := !incremental || !r.tables.Has(master.Name) || r.previous.Masters[master.Name] != state.MasterDigest(master, r.sources.Tables)
		known[plan.Fact{Kind: plan.MasterChanged, Master: master.Name}] = changed
		w.parameters[plan.Parameter{Kind: plan.Rebuild, Of: master.Name}] = fmt.Sprint(changed)
	}
	if incremental {
		w.bindPreviousMarks()
	}
	w.settle(known)
	return w
}

// startWalk runs the tasks that all others wait for.
func (r *runner) startWalk(ctx context.Context, m mode, planOf func(planner.Input) *plan.Plan) (*walk, error) {
	r.summary.Mode, r.summary.Reason = plan.ModeName(m.incremental), m.reason
	if m.isAlarming {
		r.warn("%s, so this run is full", m.reason)
	}
	if err := r.checkExpected(m); err != nil {
		return nil, err
	}
	input := r.plannerInput(m.incremental)
	published, err := r.readPublished(ctx, r.comparedOutputs(m.incremental))
	if err != nil {
		return nil, err
	}
	input.Published, input.Revision = published, r.revision
	if err := r.tuneEmbedded(ctx, m.incremental); err != nil {
		return nil, asTaskError(plan.PrepareTask, err)
	}
	w := r.newWalk(planOf(input))
	for len(w.tasks) > 0 && (w.tasks[0].Name == plan.PrepareTask || w.tasks[0].Name == plan.MarksTask) {
		if err := w.runTask(ctx, w.tasks[0]); err != nil {
			return nil, err
		}
		w.tasks = w.tasks[1:]
	}
	r.Observe(Event{Kind: Decided, Text: fmt.Sprintf("%s run: %s", r.summary.Mode, r.summary.Reason)})
	return w, nil
}

// settle takes facts that have become known, and decides anew which steps are needed.
func (w *walk) settle(facts plan.Facts) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	maps.Copy(w.facts, facts)
	for _, step := range w.plan.Steps {
		// A question that is skipped finds nothing.
		if step.Kind == plan.Question && step.Asks.Topic == plan.YesOrNo && !step.When.MayHold(w.facts) {
			w.facts[step.Asks.Settles[0]] = false
		}
	}
	w.actions = w.plan.Actions(w.facts)
}

// finish runs each remaining task once those that it waits for have ended.
func (w *walk) finish(ctx context.Context) error {
	ended := map[string]chan struct{}{}
	for _, task := range w.tasks {
		ended[task.Name] = make(chan struct{})
	}
	workers := semaphore.NewWeighted(int64(cmp.Or(w.Parallel, DefaultParallel)))
	group, tasksCtx := errgroup.WithContext(ctx)
	if w.Parallel == 1 {
		group.SetLimit(1) // so that tasks run in the plan's order
	}
	for _, task := range w.tasks {
		group.Go(func() error {
			ctx := tasksCtx
			if err := await(ctx, task.After, ended); err != nil {
				return err
			}
			if workers.Acquire(ctx, 1) != nil {
				return context.Cause(ctx)
			}
			err := w.runTask(ctx, task)
			workers.Release(1)
			if err != nil {
				return err
			}
			close(ended[task.Name])
			w.drop(ctx, w.scratch.takeUnneeded(task.Steps))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if w.tripped != nil {
		return stoppedByGuards(w.tripped)
	}
	return nil
}

// await waits for those of the tasks that have a channel. The others have ended already.
func await(ctx context.Context, tasks []string, ended map[string]chan struct{}) error {
	for _, name := range tasks {
		if channel, isPending := ended[name]; isPending {
			select {
			case <-channel:
			case <-ctx.Done():
			}
		}
	}
	return context.Cause(ctx)
}
