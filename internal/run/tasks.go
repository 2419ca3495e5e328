package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// DefaultParallel hides the time that a statement spends outside the engine's workers.
const DefaultParallel = 3

// runTasks runs each task once those that it waits for have ended. Tasks of earlier stages have.
func (r *runner) runTasks(ctx context.Context, tasks []plan.Task) error {
	done := map[string]chan struct{}{}
	for _, task := range tasks {
		done[task.Name] = make(chan struct{})
	}
	slots := semaphore.NewWeighted(int64(cmp.Or(r.Parallel, DefaultParallel)))
	group, ctx := errgroup.WithContext(ctx)
	for _, task := range tasks {
		work := func() error {
			for _, name := range task.After {
				if earlier, ok := done[name]; ok {
					select {
					case <-earlier:
					case <-ctx.Done():
						return context.Cause(ctx)
					}
				}
			}
			if slots.Acquire(ctx, 1) != nil {
				return context.Cause(ctx)
			}
			defer slots.Release(1)
			err := r.runTask(ctx, task)
			if err == nil {
				close(done[task.Name])
			}
			return err
		}
		if r.Parallel != 1 {
			group.Go(work)
		} else if err := work(); err != nil {
			return err
		}
	}
	return group.Wait()
}

func (r *runner) runTask(ctx context.Context, task plan.Task) error {
	switch {
	case task.Loop != nil:
		return r.converge(ctx, task)
	case len(task.Steps) == 0:
		return nil
	}
	return r.timed(task.Name, func() (string, error) { return "", r.runSteps(ctx, task.Name, task.Steps) })
}

// timed reports a task's start and end. The work returns a note on what it found.
func (r *runner) timed(task string, work func() (string, error)) error {
	start := time.Now()
	r.Observe(Event{Kind: Started, Task: task})
	note, err := work()
	if err != nil {
		return asTaskError(task, err)
	}
	took := time.Since(start)
	r.mutex.Lock()
	r.summary.Tasks = append(r.summary.Tasks, TaskTime{task, seconds(took)})
	r.mutex.Unlock()
	r.Observe(Event{Kind: Ended, Task: task, Took: took, Text: note})
	return nil
}

func asTaskError(task string, err error) error {
	if _, named := errors.AsType[*TaskError](err); named || err == nil {
		return err
	}
	return &TaskError{task, err}
}

func (r *runner) statement(task string, step plan.Step) engine.Statement {
	return engine.Statement{SQL: step.SQL, Tag: r.store.Tag(task), Write: step.Write}
}

func (r *runner) query(task, sql string) engine.Statement {
	return r.statement(task, plan.Statement(sql))
}

func (r *runner) runSteps(ctx context.Context, task string, steps []plan.Step) error {
	for i, step := range steps {
		statement := r.statement(task, step)
		statement.Progress = func(percent float64) {
			r.Observe(Event{Kind: Progressed, Task: task, Percent: (100*float64(i) + percent) / float64(len(steps))})
		}
		statement.Progress(0)
		err := r.retry(ctx, task, func(again bool) error {
			if again && step.Builds != "" {
				if err := r.engine.Exec(ctx, r.query(task, r.engine.SQL.Render("drop", step.Builds))); err != nil {
					return err
				}
			}
			return r.engine.Exec(ctx, statement)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// retry tries again after a passing failure, once whatever the failed try left running has ended.
func (r *runner) retry(ctx context.Context, task string, attempt func(again bool) error) error {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.Multiplier, pause.RandomizationFactor, pause.MaxInterval = r.RetryPause, 3, 0.1, 5*time.Minute
	again := false
	_, err := backoff.Retry(ctx, func() (_ struct{}, err error) {
		if again && r.store.RunID != "" {
			err = r.endQueries(ctx, task)
		}
		if err == nil {
			err = attempt(again)
		}
		if again = true; err != nil && !engine.IsPassing(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pause), backoff.WithMaxTries(uint(r.Retries+1)), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(err error, wait time.Duration) {
			r.warn("task %s failed and is tried again in %v: %v", task, wait.Round(time.Second), err)
		}))
	return err
}

// ask returns a query's rows, with retries.
func ask[T any](ctx context.Context, r *runner, task, query string, fields func(*T) []any) (rows []T, err error) {
	err = r.retry(ctx, task, func(bool) error {
		rows, err = engine.Collect(ctx, r.engine, r.query(task, query), fields)
		return err
	})
	return rows, asTaskError(task, err)
}

// converge loops until an exact check finds no value with two leaders.
func (r *runner) converge(ctx context.Context, task plan.Task) error {
	type check struct{ unsettled, leaders int64 }
	loop := task.Loop
	var history []int64
	for n := 1; n == 1 || history[n-2] > 0; n++ {
		name := fmt.Sprint(task.Name, "_", n)
		err := r.timed(name, func() (string, error) {
			if err := r.runSteps(ctx, name, loop.Pass(n)); err != nil {
				return "", err
			}
			checks, err := ask(ctx, r, name, loop.Check(n), func(c *check) []any { return []any{&c.unsettled, &c.leaders} })
			if err != nil {
				return "", err
			}
			found := checks[0]
			switch history = append(history, found.unsettled); {
			case found.unsettled == 0:
				return fmt.Sprintf("leaders %s, converged", humanize.Comma(found.leaders)), r.runSteps(ctx, name, loop.Finish(n))
			case n >= r.MaxLoops:
				return "", fmt.Errorf("the graph of %s did not converge in %d loops: %d key values are unsettled. "+
					"Nothing was published; raise --max-loops", loop.ID, n, found.unsettled)
			}
			return fmt.Sprintf("leaders %s, unsettled %s", humanize.Comma(found.leaders), humanize.Comma(found.unsettled)), nil
		})
		if err != nil {
			return err
		}
	}
	if len(history) > loop.Planned {
		r.warn("%s took %d loops, and its %s is %d; a compiled script needs at least as many", loop.ID, len(history), loop.Setting, loop.Planned)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.summary.IDs[loop.ID] = layout.IDResult{Loops: len(history), Unsettled: history}
	return nil
}
