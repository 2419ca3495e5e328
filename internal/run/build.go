package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
)

// build runs the stages, planning again after each with what it has learnt.
func (r *runner) build(ctx context.Context) error {
	p := planner.New(r.input)
	for _, task := range p.Marks {
		if err := r.runTask(ctx, task); err != nil {
			return err
		}
	}
	if p.MarksQuery != "" {
		if err := r.readMarks(ctx, p.MarksQuery); err != nil {
			return err
		}
		p = planner.New(r.input)
	}
	r.Observe(Event{Kind: Decided, Text: fmt.Sprintf("%s run: %s", r.summary.Mode, r.summary.Reason)})
	if err := r.runTasks(ctx, p.IDs); err != nil {
		return err
	}
	var tripped error
	for _, id := range r.input.Config.IDs {
		if questions, built := p.Questions[id]; built {
			err := r.review(ctx, id, questions)
			if _, isGuard := errors.AsType[guardError](err); err != nil && !isGuard {
				return err
			}
			tripped = errors.Join(tripped, err)
		}
	}
	if tripped != nil {
		return &TaskError{"guards", fmt.Errorf("%w\nNothing was published", tripped)}
	}
	if err := r.runTasks(ctx, planner.New(r.input).Outputs); err != nil || r.DryRun {
		return err
	}
	r.input.Record = r.summary.Run
	r.input.Record.Seconds = seconds(time.Since(r.started))
	p = planner.New(r.input)
	if err := r.runTask(ctx, p.Record); err != nil {
		return err
	}
	return r.timed("publish", func() (string, error) { return "", r.publish(ctx, p.Commit, p.Moves) })
}

// publish commits and then moves the tables. Each try starts from what the schema shows, not from what was sent.
func (r *runner) publish(ctx context.Context, commit plan.Step, moves []layout.Move) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	// Stopping now would only leave the rest to the next run, with tables of two runs side by side until then.
	ctx = context.WithoutCancel(ctx)
	staged, committed := layout.Scratch(r.input.RunID, "state"), false
	err := r.retry(ctx, "publish", func(again bool) error {
		listing, err := r.lock.Verify(ctx)
		if err != nil {
			return err
		}
		if listing.Has(staged) {
			if err := r.commit(ctx, commit); err != nil {
				return err
			}
			listing[layout.CommitTable] = layout.Comment
		} else if !again {
			return errors.New("this run's scratch tables were dropped by someone else")
		}
		if committed = true; r.engine.Target.Can.Transactions {
			return nil
		}
		return r.store.FinishCommit(ctx, listing, moves)
	})
	if r.summary.Published = err == nil; err != nil && committed {
		return fmt.Errorf("%w\nThe run is committed, but not all of its tables are in place; the next run starts by finishing that", err)
	}
	return err
}

// commit sends the commit. One that was sent twice fails the second time, so after a failure the state decides.
func (r *runner) commit(ctx context.Context, commit plan.Step) error {
	failure := r.engine.Exec(ctx, r.statement("publish", commit))
	if failure == nil {
		return nil
	}
	listing, err := r.store.List(ctx, nil)
	if err != nil {
		return failure
	}
	if current, _ := r.store.Read(ctx, listing); len(current.Runs()) > 0 && current.Runs()[0].Name == r.input.RunID {
		return nil
	}
	return failure
}
