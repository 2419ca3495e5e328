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

// createLikeStaged makes a move's output, without rows, unless it exists.
func (w *writer) createLikeStaged(move publish.Move) {
	w.createIfAbsent(move.Name, w.sql.Render("none", w.Schema.Table(move.Staged)))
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
				}{column, w.Schema.Table(step.Output.Name)}))
			}
		}
	}
}

func (w *writer) recordState() {
	w.begin(state.Task, w.unawaited())
	byComment := w.schemaCheck().ByComment
	if !w.Incremental {
		if byComment {
			w.ensureState()
		}
		w.readyHistories()
	}
	record := state.Record{
		RunID: layout.ScriptRunID, Run: state.Run{Mode: w.plan.Mode(), Reason: "a compiled script"},
		Config: w.Config, Skip: w.Skip, AppendOnly: w.AppendOnly, Sources: w.Sources, Columns: w.columnDigests(),
		HasPrevious: true, CarriesOutputs: !byComment, Moves: w.moves,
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
		w.add("-- The commit. If the script stops after it, `idunify run` makes the remaining moves.\n" + w.binder.Rename(staged, layout.CommitTable))
		for _, move := range append(w.moves, publish.StateMove(layout.CommitTable)) {
			w.add(w.binder.Statements(move)...)
		}
	}
	for _, table := range w.leftovers {
		w.add(w.binder.DropTable(table))
	}
}
