package run

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// stagedTable is a table that is built, with the move that publishes it.
type stagedTable struct {
	output plan.Output
	move   publish.Move
}

func (w *walk) stage(table stagedTable) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.staged = append(w.staged, table)
}

// recordState builds the state that commits the run, and returns the moves that it lists.
func (w *walk) recordState(ctx context.Context) ([]publish.Move, error) {
	if err := w.readyHistories(ctx); err != nil {
		return nil, err
	}
	if err := w.readyAppends(ctx); err != nil {
		return nil, err
	}
	if err := w.readySwaps(ctx); err != nil {
		return nil, err
	}
	var moves []publish.Move
	for _, table := range w.staged {
		moves = append(moves, table.move)
	}
	record := state.Record{
		RunID: w.id, Run: w.summary.Run, Config: w.config, Skip: w.Skip, AppendOnly: w.AppendOnly, Sources: w.sources.Tables, HasPrevious: w.previous.IsWhole(),
		Guarded: w.guarded,
	}
	for _, name := range w.otherOutputs() {
		id := w.idOfSideTable(name)
		switch {
		case slices.ContainsFunc(moves, func(move publish.Move) bool { return move.Name == name }):
		case id != nil && !w.Skip.Has(id), id == nil && w.Prune:
			moves = append(moves, publish.Move{Kind: publish.Drop, Name: name})
		default:
			record.OtherOutputs = append(record.OtherOutputs, name)
		}
	}
	slices.SortFunc(moves, func(a, b publish.Move) int { return cmp.Compare(a.Name, b.Name) })
	for i, move := range moves {
		moves[i].Present = w.tables.FormOf(move.Name)
	}
	if w.previous.IsWhole() {
		w.backing = w.previous.Backing
	}
	w.backing = state.BackingAfter(w.backing, moves)
	var err error
	w.kept, err = w.keepPrevious(ctx, moves)
	if err != nil {
		return nil, err
	}
	record.Moves, record.Backing, record.Kept, record.Run.Seconds = moves, w.backing, w.kept, seconds(time.Since(w.started))
	if w.revision.Erasure != nil {
		record.Run.Mode = state.ForgetMode
	}
	var steps []dueStep
	for _, step := range record.Steps(query.NewScope(w.engine.SQL), w.binder.Publisher, w.plan) {
		steps = append(steps, dueStep{Step: step})
	}
	return moves, w.timed(state.Task, func() (string, error) { return "", w.runSteps(ctx, state.Task, w.binder, steps) })
}

// readyHistories settles how this run's rows get into each history.
func (w *walk) readyHistories(ctx context.Context) error {
	var histories, others []stagedTable
	var names []string
	for _, table := range w.staged {
		switch {
		case !table.output.IsHistory():
			others = append(others, table)
		case !w.tables.Has(table.output.Name):
			table.move.Kind = w.binder.Publishes
			others = append(others, table)
		case !w.addsNoChanges(table.output.Name) || w.changesForm(table.output.Name):
			histories, names = append(histories, table), append(names, table.output.Name)
		}
	}
	w.staged = others
	var columns map[string][]sqltype.Column
	err := w.retry(ctx, state.Task, func() (err error) {
		columns, err = w.engine.Columns(ctx, w.store.Schema, names)
		return err
	})
	if err != nil {
		return asTaskError(state.Task, err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(w.Parallel, DefaultParallel))
	for _, history := range histories {
		group.Go(func() error { return w.extendHistory(ctx, history, sqltype.Names(columns[history.output.Name])) })
	}
	return group.Wait()
}

// addsNoChanges reports whether an output is the _changes table of an id of which no value changed.
func (w *walk) addsNoChanges(output string) bool {
	return slices.ContainsFunc(w.config.IDs, func(id *config.ID) bool {
		return id.Output(config.Changes) == output && len(w.summary.IDs[id.Name].Changed) == 0
	})
}

// extendHistory appends inside a transaction. Otherwise it builds the whole history anew, since replacing a table is safe to repeat.
func (w *walk) extendHistory(ctx context.Context, rows stagedTable, publishedColumns []string) error {
	history := publish.History{Output: rows.output, PublishedColumns: publishedColumns, Rows: w.store.Schema.Table(rows.move.Staged)}
	if w.isRedo && rows.output.OncePerClock {
		history.ReplacesRowsAt = w.parameters[plan.Parameter{Kind: plan.Clock}]
	}
	staysTable := w.form == publish.Tables && w.tables.FormOf(rows.output.Name) == publish.Tables
	if w.store.Can.Transactions && staysTable && history.ReplacesRowsAt == "" && slices.Equal(publishedColumns, rows.output.ColumnNames()) {
		w.stage(rows)
		return nil
	}
	return w.stageWhole(ctx, plan.Output{Name: rows.output.Name}, plan.SQL(w.binder.WholeHistory(history)))
}

// readyAppends has each append stand as a copy of its table with the rows added, where rows can't be inserted.
func (w *walk) readyAppends(ctx context.Context) error {
	isAppend := func(table stagedTable) bool { return table.move.Kind == publish.Append }
	if !slices.ContainsFunc(w.staged, isAppend) {
		return nil
	}
	canAppend, err := w.canChangeRows(ctx, (*store.Probe).TryAppend)
	if err != nil || canAppend {
		return asTaskError(state.Task, err)
	}
	all := w.staged
	w.staged = slices.DeleteFunc(slices.Clone(all), isAppend)
	for _, table := range all {
		if !isAppend(table) {
			continue
		}
		if err := w.stageWhole(ctx, table.output, plan.SQL(w.binder.WithRowsAdded(table.move))); err != nil {
			return err
		}
	}
	return nil
}

// stageWhole builds the table that replaces an output of which this run changes only some rows.
func (w *walk) stageWhole(ctx context.Context, output plan.Output, sql plan.SQL) error {
	task := "publish." + output.Name
	step := plan.Step{
		Kind: plan.Replace, Purpose: "The earlier rows of " + output.Name + ", and this run's.", SQL: sql,
		Table: plan.Table{Label: "whole_" + output.Name, Staged: true}, Output: output,
	}
	return asTaskError(task, w.build(ctx, task, w.binder, dueStep{step, true}, nil))
}
