package run

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
)

const countTask = "count_rows"

// noteCounts takes the answer to a question on the tables' rows.
func (w *walk) noteCounts(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	type count struct {
		table int
		id    string
		rows  int64
	}
	counts, err := ask(ctx, w.runner, task, binder.Statement(question), func(c *count) []any { return []any{&c.table, &c.id, &c.rows} })
	w.updateSummary(func(s *Summary) {
		for _, c := range counts {
			alias := w.tableOf(c.table).Alias
			result := s.Tables[alias]
			if result.RowsWithoutID == nil {
				result.RowsWithoutID = map[string]int64{}
			}
			if c.id == "" {
				result.Rows = c.rows
			} else {
				result.RowsWithoutID[c.id] = c.rows
			}
			s.Tables[alias] = result
		}
	})
	return err
}

func (r *runner) tableOf(number int) *config.Table {
	return r.config.Tables[slices.IndexFunc(r.config.Tables, func(table *config.Table) bool { return table.Number == number })]
}

// compareRows sets each table's new rows. No task may be running.
func (w *walk) compareRows(ctx context.Context) error {
	if len(w.summary.Tables) == 0 {
		return w.carryCounts(ctx)
	}
	gains, err := w.gainsByDay(ctx)
	if err != nil {
		return err
	}
	for _, table := range w.config.Tables {
		previous, err := w.previousRows(ctx, table)
		if err != nil {
			return err
		}
		result := w.summary.Tables[table.Alias]
		gained, isCounted := gains[table.Number]
		if !isCounted {
			gained = max(result.Rows-previous, 0)
		}
		result.NewRows = min(gained, result.Rows)
		w.summary.Tables[table.Alias] = result
	}
	return nil
}

// carryCounts gives a night without changes the last run's counts. If that was a script's, they are counted.
func (w *walk) carryCounts(ctx context.Context) error {
	for alias, result := range w.previous.Runs[0].Tables {
		result.NewRows, result.LaterRowsLeftOut = 0, 0
		w.summary.Tables[alias] = result
	}
	for _, table := range w.config.Tables {
		if _, isKnown := w.summary.Tables[table.Alias]; isKnown {
			continue
		}
		result := state.TableResult{RowsWithoutID: map[string]int64{}}
		for _, id := range table.IDs {
			query := w.engine.SQL.Render("count published rows", struct{ Table, ID string }{w.store.Schema.Table(table.Enriched()), id.Name})
			counts, err := ask(ctx, w.runner, countTask, query, func(c *[2]int64) []any { return []any{&c[0], &c[1]} })
			if err != nil {
				return err
			}
			result.Rows, result.RowsWithoutID[id.Name] = counts[0][0], counts[0][1]
		}
		w.summary.Tables[table.Alias] = result
	}
	return nil
}

// gainsByDay sums up, by table id, what the days of each table with a mark have gained. It is nil if the last run's days can't be compared.
func (w *walk) gainsByDay(ctx context.Context) (map[int]int64, error) {
	if !w.previous.IsWhole() || !w.hasSameIDs() || w.plan.Measures.Days == nil || w.previous.Baseline.Quality == state.AppendOnly {
		return nil, nil
	}
	query := w.engine.SQL.Render("gains of days", struct{ Days, PreviousDays string }{w.binder.Table(*w.plan.Measures.Days), state.DaysQuery(w.engine.SQL, w.store.Schema)})
	rows, err := ask(ctx, w.runner, countTask, query, func(row *[2]int64) []any { return []any{&row[0], &row[1]} })
	gains := map[int]int64{}
	for _, row := range rows {
		gains[int(row[0])] = row[1]
	}
	return gains, err
}

// previousRows is how many rows of a table the last run read.
func (r *runner) previousRows(ctx context.Context, table *config.Table) (int64, error) {
	if r.previous.IsWhole() {
		if result, wasCounted := r.previous.Runs[0].Tables[table.Alias]; wasCounted {
			return result.Rows, nil
		}
	}
	if !r.tables.Has(table.Enriched()) {
		return 0, nil
	}
	return r.askNumber(ctx, countTask, r.engine.SQL.Render("count", r.store.Schema.Table(table.Enriched())))
}
