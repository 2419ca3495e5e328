// Package script prints a plan as SQL that any client can run from top to bottom.
// A script can't branch: it takes the plan's worst case, unrolls its loops, reads its parameters from tables,
// and checks in SQL what a run would look up.
package script

import (
	"cmp"
	"slices"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/templates"
)

// Script is a run as tasks of statements.
type Script struct {
	Header []string // lines of comment
	Tasks  []Task
}

// Task is statements that may start once the tasks named in After have ended. They have no closing semicolon.
type Task struct {
	Name       string   `json:"name"`
	After      []string `json:"after"`
	Statements []string `json:"statements"`
}

// Input is what a script depends on.
type Input struct {
	planner.Input
	// Views are the statements that present source files as the tables that Sources names.
	Views []string
	// Now is the clock in Unix seconds. Without it, the script reads the engine's.
	Now *int64
}

// maxLoops bounds a script's length.
const maxLoops = 1000

// writer holds a script while it is written.
type writer struct {
	Input
	plan   *plan.Plan
	binder bind.Binder
	sql    *query.Scope
	tasks  []Task

	moves   []publish.Move
	patches []string
	// leftovers are the tables that are dropped once the run is published.
	leftovers []plan.Table
	// findings are those among them that hold what the guards found.
	findings []plan.Table
	// sourceColumns has table_id, column_name, data_type, ordinal_position and column_comment.
	sourceColumns query.Relation
}

// Compile plans a run, and writes it as a script.
func Compile(input Input) (Script, error) {
	if err := check(input); err != nil {
		return Script{}, err
	}
	set := templates.For(input.Target)
	can := input.Target.Can
	if input.Publish != publish.Auto && !can.Transactions {
		// A script can't try the catalog, so it does without all that a lakehouse may lack.
		can.RenameTable, can.ListComments = false, false
	}
	// Nothing creates a view only if it is missing, so a script that may be the first reads tables of its own.
	input.ReadsCopies = input.Publish == publish.Views && !input.Incremental
	w := &writer{Input: input, plan: planner.New(input.Input), sql: query.NewScope(set)}
	w.binder = bind.Binder{
		Publisher: publish.Publisher{Schema: input.Schema, Can: can, SQL: set},
		RunID:     layout.ScriptRunID, Buckets: cmp.Or(input.Buckets, planner.DefaultBuckets), Parameters: w.readParameter,
		Publishes: publish.Replace,
	}
	if input.Publish == publish.Views {
		w.binder.Publishes = publish.ViewOfCopy
	}
	w.begin(plan.PrepareTask, nil)
	w.prepare()
	w.writeSteps()
	w.recordState()
	w.publish()
	return Script{Header: header(input), Tasks: w.tasks}, nil
}

func check(input Input) error {
	for _, passes := range input.Loops {
		if passes < 0 || passes > maxLoops || input.Buckets < 0 {
			return diag.Errorf("a script takes 1 to %d loops, and 1 or more buckets", maxLoops)
		}
	}
	if !slices.Contains([]publish.Form{publish.Auto, publish.Tables, publish.Views}, input.Publish) {
		return diag.Errorf("outputs are published as tables or as views, not as %q", input.Publish)
	}
	if input.ForgottenFrom != "" && input.ForgottenFrom != planner.NoRecord {
		return diag.Errorf("a script can't take over a record of erased people; use `idunify run --forgotten-from` once, and then compile with --engine")
	}
	if reason := planner.NeverIncremental(input.Config, input.Sources); reason != "" && input.Incremental {
		return diag.Errorf("this config has no incremental script: %s", reason)
	}
	if err := input.Forgotten.Check(input.Config); err != nil {
		return err
	}
	return checkNames(input)
}

// begin starts a task.
func (w *writer) begin(name string, after []string) {
	w.tasks = append(w.tasks, Task{Name: name, After: append([]string{}, after...)})
}

func (w *writer) current() *Task { return &w.tasks[len(w.tasks)-1] }

func (w *writer) add(statements ...string) {
	w.current().Statements = append(w.current().Statements, statements...)
}

// build drops the table first, since a script that failed may have left it.
func (w *writer) build(step plan.Step) {
	w.add(w.binder.DropTable(step.Table))
	w.add(w.binder.Build(step)...)
}

// buildOwn builds a table that only a script needs, and keeps it until the end.
func (w *writer) buildOwn(table plan.Table, purpose, body string) {
	w.build(plan.Step{Table: table, Purpose: purpose, SQL: plan.SQL(w.sql.Complete(body))})
	w.leftovers = append(w.leftovers, table)
}

// unawaited names the tasks that no other waits for.
func (w *writer) unawaited() []string {
	var names []string
	for _, task := range w.tasks {
		names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(task.After, name) })
		names = append(names, task.Name)
	}
	return names
}
