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

// loop finds the groups. It leaves Roots, which links values to the smallest value that they are joined to.
func (d *idPlan) loop(after string) plan.Task {
	p, template := d.p, "plan/loop_fast"
	if d.Classic {
		template = "plan/loop_classic"
	}
	d.loopTable = func(n int) string {
		if n == 0 {
			return d.FirstLoop
		}
		table, _ := p.workName(fmt.Sprintf("%s_loop_%d", d.Name, n))
		return table
	}
	var rootsName string
	d.Roots, rootsName = p.workName(p.label(d.Name + "_roots"))
	p.scratch = append(p.scratch, d.Roots)
	task := d.task("unify_loop", after)
	planned, setting := d.plannedLoops()
	task.Loop = &plan.Loop{
		ID: d.Name, Planned: planned, Setting: setting,
		Pass: func(n int) []plan.Step {
			steps := p.create(layout.NewTable{Table: d.loopTable(n), Select: p.sql.Render(template, d.loopTable(n-1))}, true)
			if n > 1 && !p.KeepDebugTables {
				steps = append(steps, p.drop(d.loopTable(n-1)))
			}
			return steps
		},
		Check: func(n int) string { return p.sql.Render("plan/convergence", d.loopTable(n)) },
		Finish: func(n int) []plan.Step {
			// Builds is not set: after a rename that got through, a drop would lose the table.
			rename := plan.Statement(p.sql.Render("rename", layout.Renaming{From: d.loopTable(n), To: d.Roots, ToName: rootsName}))
			if p.script {
				return []plan.Step{p.drop(d.Roots), rename}
			}
			return []plan.Step{rename}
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
		}{d.KeyValues, d.loopTable(n), n == 0 || d.Classic}
		switch {
		case n == 0:
			links.Loop = d.Links
		case n == loops:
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
