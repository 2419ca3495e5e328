package script

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
)

// walk is the steps that a script has, with their order.
type walk struct {
	steps       []plan.Step
	isPublished map[plan.Table]bool
	tasks       []plan.Task
	// drops holds the tables that nothing reads after a task, by its name.
	drops map[string][]plan.Table
}

// comparesWithPublished reports whether a step reads tables that a first run's script has to create, empty.
// Such a step comes after all that is likely to fail, so that a failure leaves no empty output.
func comparesWithPublished(step plan.Step) bool {
	return len(step.When.Any) == 1 && step.When.Any[0].Kind == plan.WasPublished && step.Needs == nil
}

func (w *writer) newWalk() walk {
	k := walk{isPublished: map[plan.Table]bool{}, drops: map[string][]plan.Table{}}
	var last []plan.Step
	guards := map[plan.Topic][]plan.Step{}
	for i, action := range w.plan.Actions(w.plan.WorstCase()) {
		step := w.plan.Steps[i]
		k.isPublished[step.Table] = action == plan.Run && step.Builds() && step.Publishes()
		switch {
		case action == plan.Skip:
		case step.Kind == plan.Question && step.Asks.Topic != plan.Marks:
			guards[step.Asks.Topic] = append(guards[step.Asks.Topic], step)
		case comparesWithPublished(step):
			last = append(last, step)
		default:
			k.steps = append(k.steps, step)
		}
	}
	k.steps = slices.Concat(k.steps, w.guardSteps(sizesTask, guards[plan.GroupSizes]), last, w.guardSteps(lossesTask, guards[plan.Losses]))
	k.tasks = plan.Tasks(k.steps)
	return k
}

// planDrops drops each table in the task of its last reader, if that task starts after all the other readers have ended.
// It returns the other tables that aren't published.
func (k walk) planDrops(needed []plan.Table) (leftovers []plan.Table) {
	taskOf := map[int]plan.Task{}
	for _, task := range k.tasks {
		for _, i := range task.Steps {
			taskOf[i] = task
		}
	}
	readers := plan.Readers(k.steps)
	for i, step := range k.steps {
		if !step.Builds() || k.isPublished[step.Table] {
			continue
		}
		users := append([]int{i}, readers[step.Table]...)
		last := taskOf[users[len(users)-1]]
		mayStillRead := func(user int) bool {
			return k.steps[user].Kind == plan.Patch || taskOf[user].Name != last.Name && !last.Follows(taskOf[user].Name)
		}
		if slices.Contains(needed, step.Table) || slices.ContainsFunc(users, mayStillRead) {
			leftovers = append(leftovers, step.Table)
		} else {
			k.drops[last.Name] = append(k.drops[last.Name], step.Table)
		}
	}
	return leftovers
}

// writeSteps writes the plan's tasks, and notes what there is to publish.
func (w *writer) writeSteps() {
	k := w.newWalk()
	w.leftovers = append(w.leftovers, k.planDrops(slices.Concat(w.plan.Measures.Reads(), w.findings))...)
	if w.plan.Measures.Marks == "" {
		w.writeParameters(nil)
	}
	// A loop becomes several tasks, and others wait for the last of them.
	endOf := map[string]string{}
	for _, task := range k.tasks {
		after := []string{plan.PrepareTask}
		if task.After != nil {
			after = nil
		}
		for _, name := range task.After {
			after = append(after, endOf[name])
		}
		switch first := k.steps[task.Steps[0]]; {
		case first.Kind == plan.Loop:
			w.unroll(task.Name, after, first)
		case comparesWithPublished(first):
			w.begin(task.Name, w.unawaited())
			w.createEmptyIDTables(first.When.Any[0].ID)
		case task.Name == lossesTask:
			w.begin(task.Name, w.unawaited())
		case task.Name != plan.PrepareTask:
			w.begin(task.Name, after)
		}
		for _, i := range task.Steps {
			w.writeStep(k.steps[i], k.isPublished[k.steps[i].Table])
		}
		for _, table := range k.drops[task.Name] {
			w.add(w.binder.DropTable(table))
		}
		endOf[task.Name] = w.current().Name
	}
	for _, step := range k.steps {
		switch {
		case step.Swap != nil:
			w.moves = append(w.moves, w.binder.Move(step))
		case step.Kind == plan.Patch:
			w.patches = append(w.patches, w.binder.Statement(step))
		}
	}
}

func (w *writer) writeStep(step plan.Step, isPublished bool) {
	switch step.Kind {
	case plan.Loop:
		return
	case plan.Question:
		w.writeParameters(&step)
		return
	case plan.Assertion:
		w.add(w.binder.Statement(plan.Step{Purpose: step.Purpose, SQL: plan.SQL(w.sql.Render("fail on messages", step.SQL))}))
		return
	}
	for _, needed := range step.Needs {
		if !w.Incremental {
			w.createIfAbsent(w.lastPublished(needed.Name), plan.SQL(needed.Select).Bind(w.binder))
		}
	}
	w.build(step)
	if isPublished {
		move := w.binder.Move(step)
		move.Columns = step.Output.ColumnNames()
		w.moves = append(w.moves, move)
	}
}

// unroll writes a task for each pass, and then one that fails unless the graph has converged.
func (w *writer) unroll(name string, after []string, loop plan.Step) {
	repeats := loop.Repeats
	for pass := 1; pass <= repeats.Planned; pass++ {
		w.binder = w.binder.AtPass(repeats.Loop, pass)
		w.begin(fmt.Sprint(name, "_", pass), after)
		for _, step := range repeats.Body {
			w.writeStep(step, step.Publishes())
		}
		if pass > 1 {
			w.add(w.binder.DropTable(loop.Table.At(plan.PreviousPass)))
		}
		after = []string{w.current().Name}
	}
	check := ".check_convergence"
	if !repeats.FindsGroups() {
		check = ".check_pins"
	}
	w.begin(repeats.ID+check, after)
	w.assertConverged(loop)
}

// createEmptyIDTables gives a first run earlier ids to compare with: none.
func (w *writer) createEmptyIDTables(idName string) {
	id, _ := w.Config.FindID(idName) // the plan has it
	for _, output := range []config.Output{config.Graph, config.Lookup, config.KeyList} {
		for _, move := range w.moves {
			if move.Name == id.Output(output) {
				w.createLikeStaged(move)
			}
		}
	}
}
