package script

import (
	"slices"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/state"
)

func (w *writer) createIfAbsent(name, emptySelect string) {
	w.add(w.binder.Create(layout.NewTable{Table: w.Schema.Table(name), IfAbsent: true, Select: emptySelect})...)
}

// lastPublished names the table or view from which the script reads an output as the last run left it.
func (w *writer) lastPublished(output string) string {
	if w.ReadsCopies {
		return layout.Data(layout.ScriptRunID, output)
	}
	return output
}

// createLikeStaged gives a first run a move's output, without rows.
func (w *writer) createLikeStaged(move publish.Move) {
	w.createIfAbsent(w.lastPublished(move.Name), w.sql.Render("none", w.Schema.Table(move.Staged)))
}

// readyHistories makes sure that each history exists, and has a column for each of the config's keys.
func (w *writer) readyHistories() {
	for _, step := range w.plan.Steps {
		if !step.Output.IsHistory() {
			continue
		}
		w.createLikeStaged(w.binder.Move(step))
		for _, column := range step.Output.Columns {
			if column.PerKey && w.Target.Can.AddColumns {
				w.add(w.sql.Render("add column", struct {
					plan.HistoryColumn
					Table string
				}{column, w.Schema.Table(w.lastPublished(step.Output.Name))}))
			}
		}
	}
}

// appendToCopies adds rows to a copy of each view that gets some, and has that copy published.
func (w *writer) appendToCopies() {
	for i, move := range w.moves {
		if move.Kind != publish.Append {
			continue
		}
		whole := plan.Step{
			Purpose: "The earlier rows of " + move.Name + ", which this run's are added to.",
			Table:   plan.Table{Label: "whole_" + move.Name, Staged: true}, Output: plan.Output{Name: move.Name},
			SQL: plan.SQL(w.sql.Render("all", w.Schema.Table(w.lastPublished(move.Name)))),
		}
		w.build(whole)
		w.moves[i] = w.binder.Move(whole)
		move.Name = w.moves[i].Staged
		once := w.binder.Publisher
		once.Can.Transactions, once.Can.Merge = true, false // the copy is new each time, so the INSERT needs no guard
		w.add(once.Statements(move)...)
	}
}

// assertInsertAdds comes after the last read of the parameters, since it gives their table a second row.
func (w *writer) assertInsertAdds() {
	w.add(w.sql.Render("insert all", struct{ Table, From string }{w.binder.Table(parametersTable), w.binder.Table(parametersTable)}))
	w.assert("An INSERT must add to a table.", w.sql.Render("problem: overwriting", parametersTable))
}

func (w *writer) recordState() {
	w.begin(state.Task, w.unawaited())
	w.assertFilesUnchanged()
	if !w.Incremental {
		w.readyHistories()
	}
	if w.Publish == publish.Views {
		w.appendToCopies()
	}
	record := state.Record{
		RunID: layout.ScriptRunID, Run: state.Run{Mode: w.plan.Mode(), Reason: "a compiled script"},
		Config: w.Config, Skip: w.Skip, AppendOnly: w.AppendOnly, Sources: w.Sources, Columns: w.columnDigests(),
		HasPrevious: true, CarriesOutputs: true, Moves: w.moves, Backing: state.BackingAfter(nil, w.moves), GuardedTables: w.findings,
	}
	for _, step := range record.Steps(w.sql, w.binder.Publisher, w.plan) {
		w.build(step)
		if step.Table != state.StagedTable {
			w.leftovers = append(w.leftovers, step.Table)
		}
	}
}

func (w *writer) publish() {
	w.begin("publish", []string{state.Task})
	staged := layout.StagedState(layout.ScriptRunID)
	if w.Target.Can.Transactions {
		w.add(slices.Concat([]string{"BEGIN TRANSACTION"}, w.binder.Transaction(staged, w.patches, w.moves), []string{"COMMIT"})...)
	} else {
		w.assertInsertAdds()
		commit := w.binder.Commit(staged)
		commit[0] = "-- The commit. If the script stops after it, `idunify run` makes the remaining moves.\n" + commit[0]
		w.add(commit...)
		for _, move := range append(w.moves, publish.StateMove(layout.CommitTable)) {
			w.add(w.binder.Statements(move)...)
		}
	}
	for _, table := range w.leftovers {
		w.add(w.binder.DropTable(table))
	}
	for _, move := range w.moves {
		if move.Backing() == "" {
			w.add(w.binder.Expire(move.Name, w.KeepSnapshots, false)...)
		}
	}
}
