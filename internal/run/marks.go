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

func (w *walk) bindMark(parameter plan.Parameter, mark sql.NullString) {
	w.parameters[parameter] = null
	if mark.Valid {
		w.parameters[parameter] = w.engine.Target.Literal(mark.String)
	}
}

// tableReading is a row of the answer on the marks. A table without rows has none.
type tableReading struct {
	table                              int
	mark, oldest, rereadFrom, rereadTo sql.NullString
	hasNewRows, rereadsDays            bool
}

// readMarks binds each table's new mark and the days to read again, and settles how its rows have changed.
func (w *walk) readMarks(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	rows, err := ask(ctx, w.runner, task, binder.Statement(question), func(r *tableReading) []any {
		return []any{&r.table, &r.mark, &r.oldest, &r.hasNewRows, &r.rereadsDays, &r.rereadFrom, &r.rereadTo}
	})
	if err != nil {
		return err
	}
	readings := map[int]tableReading{}
	for _, row := range rows {
		readings[row.table] = row
	}
	days := map[int][]string{}
	if slices.ContainsFunc(rows, func(r tableReading) bool { return r.rereadsDays }) {
		days, err = w.daysToReread(ctx, task, question.Asks.FollowUps[plan.RereadDays].Bind(binder))
		if err != nil {
			return err
		}
	}
	facts := plan.Facts{}
	changed := slices.ContainsFunc(w.config.Tables, func(table *config.Table) bool { return !table.Marked() })
	for _, table := range w.plan.Marked {
		reading := readings[table.Number]
		w.bindMark(plan.Parameter{Kind: plan.Mark, Of: table.Alias}, reading.mark)
		w.bindMark(plan.Parameter{Kind: plan.OldestMark, Of: table.Alias}, reading.oldest)
		w.bindMark(plan.Parameter{Kind: plan.RereadFrom, Of: table.Alias}, reading.rereadFrom)
		w.bindMark(plan.Parameter{Kind: plan.RereadTo, Of: table.Alias}, reading.rereadTo)
		w.parameters[plan.Parameter{Kind: plan.DaysToReread, Of: table.Alias}] = cmp.Or(strings.Join(days[table.Number], ", "), null)
		facts[plan.Fact{Kind: plan.HasNewRows, Table: table.Alias}] = reading.hasNewRows
		facts[plan.Fact{Kind: plan.RereadsDays, Table: table.Alias}] = reading.rereadsDays
		changed = changed || reading.hasNewRows || reading.rereadsDays
	}
	for _, table := range w.config.Tables {
		switch mark := readings[table.Number].mark; {
		case table.MarkedByTime() && mark.Valid:
			w.warnIfFarAhead(table, mark.String, w.ticksPerSecond(table))
		case table.Marked() && mark.Valid:
			w.warnIfFarAhead(table, mark.String, table.TicksPerSecond)
		}
	}
	facts[plan.Fact{Kind: plan.SourcesChanged}] = changed
	for _, step := range w.plan.Steps {
		if !changed && step.Kind == plan.Question && slices.Contains(step.When.Any, plan.Fact{Kind: plan.SourcesChanged}) {
			for _, moved := range step.Asks.Settles {
				facts[moved] = false
			}
		}
	}
	w.settle(facts)
	return nil
}

// daysToReread returns the days of each table, as literals.
func (w *walk) daysToReread(ctx context.Context, task, query string) (map[int][]string, error) {
	type tableDay struct {
		table int
		day   int64
	}
	rows, err := ask(ctx, w.runner, task, query, func(d *tableDay) []any { return []any{&d.table, &d.day} })
	slices.SortFunc(rows, func(a, b tableDay) int { return cmp.Compare(a.day, b.day) })
	days := map[int][]string{}
	for _, row := range rows {
		days[row.table] = append(days[row.table], strconv.FormatInt(row.day, 10))
	}
	return days, err
}
