package planner

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// Script plans a run that any SQL client can execute: its loops are unrolled, and it checks what it can't ask.
func Script(input Input) (plan.Script, error) {
	const maxLoops = 1000
	if input.Loops < 0 || input.Loops > maxLoops || input.Buckets < 0 {
		return plan.Script{}, diag.Errorf("a script takes 1 to %d loops, and 1 or more buckets", maxLoops)
	}
	if err := checkScriptNames(input); err != nil {
		return plan.Script{}, err
	}
	input.RunID, input.Record = layout.ScriptRunID, layout.Run{Mode: "full", Reason: "a compiled script"}
	if input.Incremental {
		if reason := NeverIncremental(input.Config); reason != "" {
			return plan.Script{}, diag.Errorf("this config has no incremental script: %s", reason)
		}
		input.Record.Mode, input.SameConfig = "incremental", true
	}
	p := newPlanner(input)
	run := p.plan()
	script := plan.Script{Header: p.header()}
	renamed := map[string]string{}
	for _, task := range slices.Concat(run.Marks, run.IDs, run.Outputs, []plan.Task{run.Record, p.publishScript(run)}) {
		task.After = slices.Clone(task.After)
		for i, name := range task.After {
			if last, ok := renamed[name]; ok {
				task.After[i] = last
			}
		}
		if task.Loop == nil {
			script.Tasks = append(script.Tasks, task)
			continue
		}
		script.Tasks = append(script.Tasks, p.unroll(task)...)
		renamed[task.Name] = script.Tasks[len(script.Tasks)-1].Name
	}
	return script, nil
}

// NeverIncremental says why every run of the config is full, or returns "".
func NeverIncremental(u *config.Unification) string {
	for _, table := range u.Tables {
		if len(table.IncrementalColumns) > 0 && !table.Marked() {
			return fmt.Sprintf("the incremental_columns of table %s are not its time column alone", table.Alias)
		}
	}
	if !slices.ContainsFunc(u.Tables, (*config.Table).Marked) {
		return "no table has incremental_columns"
	}
	return ""
}

func (p *planner) unroll(task plan.Task) []plan.Task {
	var passes []plan.Task
	loop, after := task.Loop, task.After
	for n := 1; n <= loop.Planned; n++ {
		passes = append(passes, plan.Task{Name: fmt.Sprint(task.Name, "_", n), After: after, Steps: loop.Pass(n)})
		after = []string{passes[n-1].Name}
	}
	assert := plan.Statement(p.sql.Render("plan/assert_converged", struct {
		ID, Check string
		Loops     int
	}{loop.ID, loop.Check(loop.Planned), loop.Planned}))
	return append(passes, plan.Task{Name: loop.ID + ".check_convergence", After: after, Steps: append([]plan.Step{assert}, loop.Finish(loop.Planned)...)})
}

func (p *planner) publishScript(run Plan) plan.Task {
	task := plan.Task{Name: "publish", After: []string{run.Record.Name}, Steps: []plan.Step{run.Commit}}
	if !p.Target.Can.Transactions {
		for _, move := range append(run.Moves, layout.Move{Kind: layout.Replace, Name: layout.StateTable, Staged: layout.CommitTable}) {
			p.addStatements(&task, p.mover.Statements(move)...)
		}
	}
	for _, table := range p.scratch {
		task.Steps = append(task.Steps, p.drop(table))
	}
	return task
}

func (p *planner) addStatements(task *plan.Task, statements ...string) {
	for _, statement := range statements {
		task.Steps = append(task.Steps, plan.Statement(statement))
	}
}

// outputCheck is the data of the checks on the output schema.
type outputCheck struct {
	Schema, Name, State, Comment, Digest, ColumnDigests string
	Names                                               []string
	Format                                              int
	AppendOnly                                          bool
}

func (p *planner) outputCheck(names []string) outputCheck {
	return outputCheck{
		Schema: p.Schema.Name, Name: layout.CommitTable, State: p.Schema.Table(layout.StateTable), Comment: layout.Comment,
		Digest: p.Config.Digest(), Names: names, Format: layout.Format, AppendOnly: p.AppendOnly,
	}
}

// replacedNames are the outputs that the script replaces.
func (p *planner) replacedNames() []string {
	names := p.Config.Outputs()
	for _, id := range p.Config.IDs {
		for n := 0; p.KeepDebugTables && n <= max(p.Loops, id.Iterations, id.IncrementalIterations); n++ {
			names = append(names, id.LoopTable(n))
		}
	}
	return names
}

// prepareScript does in SQL what a runner does before it plans.
func (p *planner) prepareScript() {
	task := &p.prepare
	p.addStatements(task, p.sql.Render("create schema", struct{ Schema, Location string }{p.Schema.SQL(), p.Location}))
	if p.Target.Can.MemoryCatalog {
		p.addStatements(task, p.sql.Render("attach scratch", layout.MemoryCatalog))
	}
	p.addStatements(task, p.Views...)
	check := p.outputCheck(p.replacedNames())
	if !p.Target.Can.Transactions {
		p.addStatements(task, p.sql.Render("assert no commit", check))
	}
	if p.Incremental {
		p.addStatements(task, p.sql.Render("assert published", p.outputCheck(append([]string{layout.StateTable}, p.Config.Outputs()...))),
			p.sql.Render("assert format", check))
	}
	if !p.Target.Can.ListComments && !p.Incremental {
		p.ensureState(task)
	}
	p.addStatements(task, p.sql.Render("assert no strangers", check))
	p.checkSourceTypes()
	if p.Incremental {
		check.ColumnDigests = p.sql.Render("column digests", p.sourceColumns)
		p.addStatements(task, p.sql.Render("assert baseline", check))
	}
}

// ensureState lets a full script read the earlier runs from a state that may not exist.
func (p *planner) ensureState(task *plan.Task) {
	p.createEmpty(task, layout.StateTable, p.sql.Render("no state", nil))
	p.addStatements(task, p.sql.Render("assert format", p.outputCheck(nil)))
}
