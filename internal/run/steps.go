package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
)

// dueStep is a step that is not skipped.
type dueStep struct {
	plan.Step
	isPublished bool
}

// dueSteps returns those of a task's steps that the facts call for. Once a guard has tripped, only the other guards' tasks have any.
func (w *walk) dueSteps(task plan.Task) []dueStep {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.tripped != nil && !w.leadsToGuard(task) {
		return nil
	}
	var due []dueStep
	for _, i := range task.Steps {
		step := w.plan.Steps[i]
		if w.actions[i] == plan.RunStandIn {
			step.SQL, step.Purpose = step.StandIn, "Nothing is new, so this stands in for the table."
		}
		startsHistory := step.Output.IsHistory() && !w.tables.Has(step.Output.Name)
		if w.actions[i] != plan.Skip {
			due = append(due, dueStep{step, w.actions[i] == plan.Run && step.Publishes() || startsHistory})
		}
	}
	return due
}

func (w *walk) leadsToGuard(task plan.Task) bool {
	return slices.ContainsFunc(w.tasks, func(other plan.Task) bool {
		asks := slices.ContainsFunc(other.Steps, func(i int) bool {
			step := w.plan.Steps[i]
			return step.Kind == plan.Question && (step.Asks.Topic == plan.GroupSizes || step.Asks.Topic == plan.Losses)
		})
		return asks && (other.Name == task.Name || other.Follows(task.Name))
	})
}

func (w *walk) currentBinder() bind.Binder {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.binder
}

func (w *walk) runTask(ctx context.Context, task plan.Task) error {
	steps := w.dueSteps(task)
	switch {
	case len(steps) == 0:
		return nil
	case steps[0].Kind == plan.Loop:
		return w.loop(ctx, task.Name, steps[0].Step)
	}
	return w.timed(task.Name, func() (string, error) { return "", w.runSteps(ctx, task.Name, w.currentBinder(), steps) })
}

func (w *walk) runSteps(ctx context.Context, task string, binder bind.Binder, steps []dueStep) error {
	for i, step := range steps {
		progress := func(percent float64) {
			w.Observe(Event{Kind: Progressed, Task: task, Percent: (100*float64(i) + percent) / float64(len(steps))})
		}
		progress(0)
		var err error
		switch {
		case step.Builds():
			err = w.build(ctx, task, binder, step, progress)
		case step.Kind == plan.Assertion:
			err = w.assert(ctx, task, binder, step.Step)
		default:
			err = w.asker(step.Asks.Topic)(ctx, task, binder, step.Step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// asker returns what asks a question on some topic, and takes its answer.
func (w *walk) asker(topic plan.Topic) func(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	switch topic {
	case plan.Marks:
		return w.readMarks
	case plan.Counts:
		return w.noteCounts
	case plan.Erased:
		return w.noteErased
	case plan.LaterRows:
		return w.noteLaterRows
	case plan.Undone:
		return w.noteUndone
	case plan.YesOrNo:
		return w.askYesOrNo
	case plan.GroupSizes, plan.Losses:
		return w.guard
	case plan.Survey:
		return w.survey
	}
	return w.review
}

// build makes a step's table. A try whose reply was lost may have made it already, so each further try drops it first.
func (w *walk) build(ctx context.Context, task string, binder bind.Binder, step dueStep, progress func(percent float64)) error {
	statement := w.store.Statement(task, binder.Build(step.Step)...)
	statement.Write, statement.Progress = writeOf(step), progress
	mayExist := false
	err := w.retry(ctx, task, func() error {
		if mayExist {
			if err := w.engine.Exec(ctx, w.store.Statement(task, binder.DropTable(step.Table))); err != nil {
				return err
			}
		}
		mayExist = true
		err := w.engine.Exec(ctx, statement)
		if engine.IsNameTaken(err) {
			// No other run uses this name, so the statement has reached the server twice.
			return &engine.Error{Message: err.Error(), Transient: true}
		}
		return err
	})
	if err != nil {
		return err
	}
	if step.isPublished {
		w.stage(stagedTable{step.Output, binder.Move(step.Step)})
	} else {
		w.scratch.add(step.Table, binder.DropTable(step.Table))
	}
	return nil
}

func (w *walk) askYesOrNo(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	answers, err := ask(ctx, w.runner, task, binder.Statement(question), func(answer *bool) []any { return []any{answer} })
	if err == nil {
		w.settle(plan.Facts{question.Asks.Settles[0]: answers[0]})
	}
	return err
}

// assert fails with the first few messages that a step gives.
func (w *walk) assert(ctx context.Context, task string, binder bind.Binder, step plan.Step) error {
	const shown = 10
	messages, err := ask(ctx, w.runner, task, binder.Statement(step), func(message *string) []any { return []any{message} })
	if err != nil || messages == nil {
		return err
	}
	slices.Sort(messages)
	if len(messages) > shown {
		messages = append(messages[:shown], fmt.Sprintf("and %d more", len(messages)-shown))
	}
	return fmt.Errorf("%s\nNothing was published", strings.Join(messages, "\n"))
}

func writeOf(step dueStep) engine.Write {
	switch {
	case !step.isPublished:
		return engine.Scratch
	case step.Output.BucketColumn != "":
		return engine.KeyedOutput
	}
	return engine.Output
}

// loop makes passes, each a task of its own, until an exact check finds the graph converged.
func (w *walk) loop(ctx context.Context, name string, loop plan.Step) error {
	repeats := loop.Repeats
	var body []dueStep
	for _, step := range repeats.Body {
		body = append(body, dueStep{step, step.Publishes()})
	}
	var unsettled []int64
	for pass := 1; pass == 1 || unsettled[pass-2] > 0; pass++ {
		task, binder := fmt.Sprint(name, "_", pass), w.currentBinder().AtPass(repeats.Loop, pass)
		err := w.timed(task, func() (string, error) {
			count, err := w.pass(ctx, task, binder, body, loop, pass)
			unsettled = append(unsettled, count)
			if count == 0 {
				return "converged", err
			}
			return "unsettled " + humanize.Comma(count), err
		})
		if err != nil {
			return err
		}
	}
	passes := len(unsettled)
	if passes > repeats.Planned {
		w.warn("%s took %d loops, and its %s is %d; a compiled script needs at least as many", repeats.Subject, passes, repeats.Setting, repeats.Planned)
	}
	if repeats.FindsGroups() {
		w.updateSummary(func(s *Summary) { s.IDs[repeats.ID] = state.IDResult{Loops: passes, Unsettled: unsettled} })
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.binder = w.binder.AtPass(repeats.Loop, passes)
	return nil
}

// pass runs a loop's body once, and counts what is still unsettled.
func (w *walk) pass(ctx context.Context, task string, binder bind.Binder, body []dueStep, loop plan.Step, number int) (int64, error) {
	if err := w.runSteps(ctx, task, binder, body); err != nil {
		return 0, err
	}
	unsettled, err := w.askNumber(ctx, task, loop.SQL.Bind(binder))
	if err != nil {
		return 0, err
	}
	if unsettled > 0 && number >= w.MaxLoops {
		return 0, because(ErrNotConverged, "%s did not converge in %d loops: %d key values are unsettled. "+
			"Nothing was published; raise --max-loops", loop.Repeats.Subject, number, unsettled)
	}
	if number > 1 {
		w.drop(ctx, []string{binder.DropTable(loop.Table.At(plan.PreviousPass))})
	}
	return unsettled, nil
}
