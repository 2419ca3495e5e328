package sourcefile

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sqltype"
)

// timeColumn is a text column that the view turns into an integer time.
type timeColumn struct {
	Name           string
	TicksPerSecond int64
}

// textColumns returns those of the named columns that hold text, once each.
func textColumns(columns []sqltype.Column, names []string) []string {
	var found []string
	for _, name := range names {
		if column, ok := sqltype.Find(columns, name); ok && column.Type.Lower() == "varchar" && !slices.Contains(found, column.Name) {
			found = append(found, column.Name)
		}
	}
	return found
}

func (r *reader) textTimes(columns []sqltype.Column) []timeColumn {
	var times []timeColumn
	for _, table := range r.aliases {
		for _, name := range textColumns(columns, []string{table.Time.Name}) {
			if !slices.ContainsFunc(times, func(time timeColumn) bool { return time.Name == name }) {
				times = append(times, timeColumn{name, table.TicksPerSecond})
			}
		}
	}
	return times
}

// surveyed is the data of files/survey.
type surveyed struct {
	Rows                string
	Whole               bool
	Times, Keys, Orders []string
}

// survey reads a part once. It refuses a time that can't be read, warns of cells that may not mean what they seem to,
// and adds to what is known of how the order_by columns compare.
func (r *reader) survey(ctx context.Context, p part, columns []sqltype.Column, orders map[string]sqltype.Column) error {
	data := surveyed{Rows: p.rows, Whole: p.isText}
	for _, time := range r.textTimes(columns) {
		data.Times = append(data.Times, time.Name)
	}
	if p.isText {
		for _, key := range r.table.KeyParts() {
			data.Keys = append(data.Keys, key.Column.Name)
		}
		data.Keys, data.Orders = textColumns(columns, data.Keys), textColumns(columns, r.orders)
	} else if data.Times == nil {
		return nil
	}
	return r.engine.Each(ctx, engine.SQL(r.engine.SQL.Render("files/survey", data)), func(row engine.Row) error {
		cells, err := engine.Texts(row)
		if err != nil {
			return err
		}
		return r.review(p.name, data, cells, orders)
	})
}

// review reads the survey's one row.
func (r *reader) review(file string, asked surveyed, cells []sql.NullString, orders map[string]sqltype.Column) error {
	next := func() (cell string) {
		cell, cells = cells[0].String, cells[1:]
		return cell
	}
	if next() == "0" {
		r.warn("%s has no rows", file)
	}
	for _, name := range asked.Times {
		if value := next(); value != "" {
			return fmt.Errorf("%q in column %q is not a time that can be read in only one way; write Unix time or ISO 8601 "+
				"(2024-04-03 or 2024-04-03T09:30:00Z), or set time_column to another column or to null", value, name)
		}
	}
	for _, name := range asked.Keys {
		if mangled := next(); mangled != "" {
			r.warn("%s: key column %q holds %q, which looks like a long number that a spreadsheet has rounded; "+
				"such values join strangers, so export the column as text", file, name, mangled)
		}
		if padded := next(); padded != "" && r.keepsSpaces(name) {
			r.warn("%s: key column %q holds %q, and the spaces count; to ignore them, give its key `normalize: [trim]`", file, name, padded)
		}
	}
	for _, name := range asked.Orders {
		verdict, culprit := next(), next()
		if orders[diag.Fold(name)] = widen(orders[diag.Fold(name)], verdict); verdict == "" && culprit != "" {
			r.warn("%s: order_by column %q holds %q, so it compares as text; to compare numbers or dates, "+
				"write every cell like 1234.5, or every cell like 2024-04-03", file, name, culprit)
		}
	}
	return nil
}

func (r *reader) keepsSpaces(column string) bool {
	return slices.ContainsFunc(r.table.KeyParts(), func(c config.Part) bool {
		return c.Column.Is(column) && len(c.Steps) == 0
	})
}

// widen adds one file's verdict on a column to that of the files before it.
func widen(known sqltype.Column, verdict string) sqltype.Column {
	order := sqltype.Order(verdict)
	if verdict == "fractions" {
		order, known.HasFraction = sqltype.AsNumber, true
	}
	switch {
	case order == "":
		known.TextOrder = sqltype.AsText
	case known.TextOrder == "" || known.TextOrder == sqltype.AsAny:
		known.TextOrder = order
	case order != sqltype.AsAny && order != known.TextOrder:
		known.TextOrder = sqltype.AsText
	}
	return known
}
