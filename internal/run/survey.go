package run

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/sqltype"
)

// farAhead is how far past the run's clock a row's time may be without a warning.
const farAhead = 30 * 24 * time.Hour

// survey stops at times that can't be in seconds, and warns of what else the question on the sources finds.
func (w *walk) survey(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	type finding struct {
		table, part int // a part from 1, or 0 for the time column
		least, most sql.NullInt64
	}
	findings, err := ask(ctx, w.runner, task, binder.Statement(question), func(f *finding) []any { return []any{&f.table, &f.part, &f.least, &f.most} })
	slices.SortFunc(findings, func(a, b finding) int { return cmp.Or(a.table-b.table, a.part-b.part) })
	for _, f := range findings {
		table := w.tableOf(f.table)
		switch {
		case f.part == 0 && f.most.Valid:
			err = cmp.Or(err, w.checkTimes(table, f.least.Int64, f.most.Int64))
		case f.most.Int64 > 0:
			w.warn("table %s has %s where %s is broken JSON, or holds something else than a text or an integer; those give no key value",
				table.Alias, english.Plural(int(f.most.Int64), "row", ""), table.KeyParts()[f.part-1])
		}
	}
	return err
}

// ticksPerSecond is the unit in which the plan reads a table's time.
func (r *runner) ticksPerSecond(table *config.Table) int64 {
	if column, _ := r.sources.Tables.Of(table).Column(table.Time.Name); column.Type.Kind() == sqltype.Text {
		return 1e6
	}
	return table.TicksPerSecond
}

// checkTimes takes the least and the greatest of a table's integer times. The "problem: odd times" template has the same test for a script.
func (r *runner) checkTimes(table *config.Table, least, most int64) error {
	const year1990, year2100, smallCounter, firstSerial, lastSerial = 631152000, 4102444800, 1_000_000, 20_000, 60_000
	ticks := r.ticksPerSecond(table)
	isCounter := most/ticks < smallCounter && (least/ticks < firstSerial || most/ticks > lastSerial)
	if !table.HasTimeUnit && !isCounter && (most/ticks < year1990 || least/ticks >= year2100) {
		var problems diag.Problems
		problems.Add(table.At, likelyCause(most/ticks)+". If they are right, set time_unit: seconds",
			"all times of table %s are before 1990 or after 2100, such as %d, which is in the year %d", table.Alias, most/ticks, time.Unix(most/ticks, 0).UTC().Year())
		return problems.Err()
	}
	if !table.MarkedByTime() {
		r.warnIfFarAhead(table, strconv.FormatInt(most, 10), ticks)
	}
	return nil
}

func likelyCause(value int64) string {
	_, notDate := time.Parse("20060102", strconv.FormatInt(value, 10))
	_, notTime := time.Parse("20060102150405", strconv.FormatInt(value, 10))
	switch {
	case notDate == nil || notTime == nil:
		return "It looks like a date written as digits: write it as YYYY-MM-DD, or convert it in a view"
	case value < 1e5:
		return "It looks like a spreadsheet's serial number of a day: format the column as YYYY-MM-DD before saving"
	case value >= 1e17:
		return "It looks like nanoseconds, which no time_unit has: divide it in a view"
	case value >= 1e14:
		return "If it is in microseconds, set time_unit: microseconds"
	case value >= 1e11:
		return "If it is in milliseconds, set time_unit: milliseconds"
	}
	return "Check the table's time_column and time_unit"
}

// warnIfFarAhead takes a table's greatest time or mark, as the engine spells it, and the unit of one that is a number.
func (r *runner) warnIfFarAhead(table *config.Table, newest string, ticksPerSecond int64) {
	at, err := time.Parse(time.DateOnly, newest[:min(len(newest), len(time.DateOnly))])
	if ticks, notNumber := strconv.ParseInt(newest, 10, 64); notNumber == nil {
		at, err = time.Unix(ticks/ticksPerSecond, 0), nil
	}
	// A clock before 1990 is a counter, as small times are.
	if err != nil || at.Sub(r.Now) <= farAhead || r.Now.Year() < 1990 {
		return
	}
	r.warn("table %s has a row far in the future, with the time %s (%s). As a time it wins every attribute that takes the last value, "+
		"and as a mark it makes all later rows count as late; mend it, or leave it out with where", table.Alias, newest, at.UTC().Format(time.DateOnly))
}
