package planner

import (
	"encoding/json"
	"slices"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// keptRuns is how many earlier runs the state remembers.
const keptRuns = 999

// record builds the new state, and returns the step that commits it.
func (p *planner) record(after []string) (plan.Task, plan.Step) {
	task := plan.Task{Name: "record_state", After: after}
	run, _ := json.Marshal(p.Record) // strings and numbers can't fail
	data := struct {
		Format, KeptRuns                             int
		Rows                                         []layout.Row
		Outputs                                      []string
		Digest, RunID, Run, Now                      string
		Previous, ColumnDigests, Days, Marks, Counts string
		Baseline                                     layout.Baseline
		Incremental                                  bool
	}{
		Format: layout.Format, KeptRuns: keptRuns, Rows: p.stateRows(), Outputs: p.outputNames(),
		Digest: p.Config.Digest(), RunID: p.RunID, Run: string(run), Now: p.now,
		Days: p.days, Marks: p.marks, Baseline: p.baseline(), Incremental: p.Incremental,
	}
	if p.script {
		data.ColumnDigests = p.sql.Render("column digests", p.sourceColumns)
		if !p.Incremental {
			p.ensureState(&task)
		}
	}
	if p.script || p.HasState {
		data.Previous = p.Schema.Table(layout.StateTable)
	}
	if parts := batches(p, p.counts, func(b branch) (int, int) { return 2 * b.stages, len(b.sql) }); len(parts) > 1 {
		data.Counts = p.gather(&task, "counts", "", p.counts)
	} else if len(parts) == 1 {
		data.Counts = p.union(queriesOf(p.counts)...)
	}
	staged := layout.Scratch(p.RunID, "state")
	table := layout.NewTable{Table: p.Schema.Table(staged), Comment: layout.Comment, Select: p.sql.Render("state/record", data)}
	task.Steps = append(task.Steps, p.create(table, plan.Output)...)
	if !p.Target.Can.Transactions {
		return task, plan.Statement(p.mover.Rename(staged, layout.CommitTable))
	}
	// The state goes first: sent a second time, the transaction fails there and changes nothing.
	statements := p.mover.Statements(layout.Move{Kind: layout.Replace, Name: layout.StateTable, Staged: staged})
	for _, move := range p.moves {
		statements = append(statements, p.mover.Statements(move)...)
	}
	return task, plan.Step{SQL: append(statements, p.inPlace...)}
}

func (p *planner) baseline() layout.Baseline {
	switch {
	case p.Skip.Enrichments || slices.ContainsFunc(p.Config.IDs, p.Skip.Has):
		return layout.Partial
	case !p.counting():
		return layout.AppendOnly
	}
	return layout.Exact
}

// outputNames includes the debug tables that this run makes.
func (p *planner) outputNames() []string {
	names := p.Config.Outputs()
	for _, move := range p.moves {
		names = append(names, move.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *planner) stateRows() []layout.Row {
	rows := slices.Clone(p.masterDigests)
	for _, name := range p.outputNames() {
		rows = append(rows, layout.Row{Kind: layout.OutputRow, Name: name})
	}
	for _, table := range p.Config.Tables {
		if !p.script {
			rows = append(rows, layout.Row{Kind: layout.ColumnsRow, Table: table.Number, Detail: p.Sources.Of(table).Digest()})
		}
	}
	for _, move := range p.moves {
		if !p.Target.Can.Transactions {
			rows = append(rows, move.Row())
		}
	}
	return rows
}
