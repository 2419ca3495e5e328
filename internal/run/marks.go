package run

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
)

const null = "NULL"

func (w *walk) bindPreviousMarks() {
	for _, table := range w.plan.Marked {
		mark := cmp.Or(w.previous.Sources[table.Number].Mark, table.Earliest)
		w.parameters[plan.Parameter{Kind: plan.PreviousMark, Of: table.Alias}] = w.engine.Target.Literal(mark)
	}
}

// tableReading is a row of the answer on the marks. A table without rows has none.
type tableReading struct {
	table                                int
	mark                                 sql.NullString
	hasNewRows, hasLateRows, hasLostRows bool
}

// readMarks binds each table's new mark and the days to read again, and settles how its rows have changed.
func (w *walk) readMarks(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	rows, err := ask(ctx, w.runner, task, binder.Statement(question), func(r *tableReading) []any {
		return []any{&r.table, &r.mark, &r.hasNewRows, &r.hasLateRows, &r.hasLostRows}
	})
	if err != nil {
		return err
	}
	readings := map[int]tableReading{}
	for _, row := range rows {
		readings[row.table] = row
	}
	lateDays := map[int][]string{}
	if slices.ContainsFunc(rows, func(r tableReading) bool { return r.hasLateRows }) {
		lateDays, err = w.lateDays(ctx, task, question.Asks.FollowUps[plan.LateDays].Bind(binder))
		if err != nil {
			return err
		}
	}
	facts := plan.Facts{}
	changed := slices.ContainsFunc(w.config.Tables, func(table *config.Table) bool { return !table.Marked() })
	for _, table := range w.plan.Marked {
		reading, mark := readings[table.Number], null
		if reading.mark.Valid {
			mark = w.engine.Target.Literal(reading.mark.String)
		}
		w.parameters[plan.Parameter{Kind: plan.Mark, Of: table.Alias}] = mark
		w.parameters[plan.Parameter{Kind: plan.DaysToReread, Of: table.Alias}] = cmp.Or(strings.Join(lateDays[table.Number], ", "), null)
		facts[plan.Fact{Kind: plan.HasNewRows, Table: table.Alias}] = reading.hasNewRows
		facts[plan.Fact{Kind: plan.HasLateRows, Table: table.Alias}] = reading.hasLateRows
		facts[plan.Fact{Kind: plan.HasLostRows, Table: table.Alias}] = reading.hasLostRows
		changed = changed || reading.hasNewRows || reading.hasLateRows
	}
	for _, table := range w.config.Tables {
		if reading := readings[table.Number]; table.Marked() && reading.mark.Valid {
			w.warnIfFarAhead(table, reading.mark.String)
		}
	}
	facts[plan.Fact{Kind: plan.SourcesChanged}] = changed
	for _, step := range w.plan.Steps {
		if !changed && step.Kind == plan.Question && len(step.When.Any) > 0 {
			for _, moved := range step.Asks.Settles {
				facts[moved] = false
			}
		}
	}
	w.settle(facts)
	return nil
}

// lateDays returns the days of each table, as literals.
func (w *walk) lateDays(ctx context.Context, task, query string) (map[int][]string, error) {
	type lateDay struct {
		table int
		day   int64
	}
	rows, err := ask(ctx, w.runner, task, query, func(d *lateDay) []any { return []any{&d.table, &d.day} })
	slices.SortFunc(rows, func(a, b lateDay) int { return cmp.Compare(a.day, b.day) })
	days := map[int][]string{}
	for _, row := range rows {
		days[row.table] = append(days[row.table], strconv.FormatInt(row.day, 10))
	}
	return days, err
}
