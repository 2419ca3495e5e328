package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

func (d *idPlan) plannedLoops() (loops int, setting string) {
	if d.treatment == patched {
		return cmp.Or(d.p.Loops, d.IncrementalIterations), "incremental_merge_iterations"
	}
	return cmp.Or(d.p.Loops, d.Iterations), "merge_iterations"
}

// loopTables are what a pass leaves for the next. The classic loop sets nothing aside, and has no Unsettled.
type loopTables struct{ Links, Unsettled string }

func (d *idPlan) afterLoop(n int) loopTables {
	if n == 0 {
		return loopTables{Links: d.FirstLoop}
	}
	var tables loopTables
	if tables.Links, _ = d.p.workName(fmt.Sprintf("%s_loop_%d", d.Name, n)); !d.Classic {
		tables.Unsettled, _ = d.p.workName(fmt.Sprintf("%s_unsettled_%d", d.Name, n))
	}
	return tables
}

func (d *idPlan) pass(n int) []plan.Step {
	p, before, after := d.p, d.afterLoop(n-1), d.afterLoop(n)
	build := func(table, template string, from loopTables) []plan.Step {
		return p.create(layout.NewTable{Table: table, Select: p.sql.Render(template, from)}, plan.Scratch)
	}
	var steps []plan.Step
	if d.Classic {
		steps = build(after.Links, "plan/loop_classic", before)
	} else {
		steps = append(build(after.Links, "plan/loop_fast", before), build(after.Unsettled, "plan/unsettled", after)...)
	}
	if n > 1 && !p.KeepDebugTables {
		steps = append(steps, p.drop(before.Links))
	}
	if before.Unsettled != "" {
		steps = append(steps, p.drop(before.Unsettled))
	}
	return steps
}

// loop finds the groups. It leaves Roots, which links values to the smallest value that they are joined to.
func (d *idPlan) loop(after string) plan.Task {
	p := d.p
	var rootsName string
	d.Roots, rootsName = p.workName(p.label(d.Name + "_roots"))
	p.scratch = append(p.scratch, d.Roots)
	task := d.task("unify_loop", after)
	planned, setting := d.plannedLoops()
	task.Loop = &plan.Loop{
		ID: d.Name, Planned: planned, Setting: setting, Pass: d.pass,
		Check: func(n int) string { return p.sql.Render("plan/convergence", d.afterLoop(n)) },
		Finish: func(n int) (steps []plan.Step) {
			last := d.afterLoop(n)
			if p.script {
				steps = append(steps, p.drop(d.Roots))
			}
			if p.script && last.Unsettled != "" {
				steps = append(steps, p.drop(last.Unsettled))
			}
			// Builds is not set: after a rename that got through, a drop would lose the table.
			return append(steps, plan.Statement(p.sql.Render("rename", layout.Renaming{From: last.Links, To: d.Roots, ToName: rootsName})))
		},
	}
	return task
}

// debugTables publishes the graph after each loop, and drops those of an earlier run.
func (d *idPlan) debugTables() plan.Task {
	task, loops := d.task("debug_tables", d.ready...), -1
	if d.treatment == skipped {
		return task
	}
	if d.p.KeepDebugTables {
		planned, _ := d.plannedLoops()
		loops = cmp.Or(d.p.Outcomes[d.ID].Loops, planned)
	}
	made := map[string]bool{}
	for n := range loops + 1 {
		links := struct {
			KeyValues, Loop string
			Whole           bool
		}{d.KeyValues, d.afterLoop(n).Links, n == 0 || d.Classic}
		switch n {
		case 0:
			links.Loop = d.Links
		case loops:
			links.Loop = d.Roots
		default:
			d.p.scratch = append(d.p.scratch, links.Loop)
		}
		purpose := fmt.Sprintf("The links after %d loops.", n)
		d.p.replace(&task, d.LoopTable(n), "follower_id", d.graphRows(purpose, d.p.sql.Render("plan/loop_members", links)))
		made[d.LoopTable(n)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(d.p.Published)) {
		if d.IsLoopTable(name) && !made[name] {
			d.p.moves = append(d.p.moves, layout.Move{Kind: layout.Drop, Name: name})
		}
	}
	return task
}
