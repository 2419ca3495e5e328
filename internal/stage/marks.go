package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
)

// window is the data of the conditions on a table's mark column.
type window struct {
	// Column is the mark column in the form in which it compares. Written, if set, is its text, in which marks are then kept.
	Column  keyexpr.Cell
	Written string
	// These are marks in Column's type.
	Previous, New, RereadFrom, RereadTo string
	DaysToReread                        plan.Parameter
}

// windowOf describes the mark column of a source, or of a table with that source's columns.
func windowOf(b *Builder, table *config.Table, found source.Table) window {
	column, _ := found.Column(table.IncrementalColumns[0].Name)
	w := window{Column: keyexpr.CellOf(column), DaysToReread: plan.Parameter{Kind: plan.DaysToReread, Of: table.Alias}}
	w.Column.TicksPerSecond = table.TicksPerSecond
	switch {
	case table.MarkedByTime():
		w.Column = b.reader.TimeOf(table, found)
	case column.Type.Kind() != sqltype.Integer && !column.Type.IsTime():
		// A cell that is no time counts as NULL.
		w.Written = b.sql.Render("text", w.Column)
		w.Column = b.reader.WrittenTime(table, w.Written)
		w.Column.SQL = b.sql.Render("or null", w.Column.SQL)
	}
	mark := func(kind plan.ParameterKind) string {
		text := keyexpr.Cell{SQL: plan.Parameter{Kind: kind, Of: table.Alias}.String(), Type: sqltype.Bigint}
		switch {
		case w.Written != "":
			text.Type = sqltype.Varchar
			return b.reader.WrittenTime(table, b.sql.Render("cast", text)).SQL
		case w.Column.Type.IsTime():
			text.Type = w.Column.Type
		}
		return b.sql.Render("cast", text)
	}
	w.Previous, w.New, w.RereadFrom, w.RereadTo = mark(plan.PreviousMark), mark(plan.Mark), mark(plan.RereadFrom), mark(plan.RereadTo)
	return w
}

// earliestMark is below every mark of the window's type.
func (w window) earliestMark() string {
	if w.Written != "" || w.Column.Type.IsTime() {
		return "0001-01-01"
	}
	return "-9223372036854775808"
}

// rereadsDays reports whether the run counts rows to find the late and the lost ones.
func (b *Builder) rereadsDays() bool { return b.Incremental && !b.AppendOnly }

// Marks finds each table's new mark, and asks how its rows differ from those that the last run read.
func Marks(b *Builder) {
	t := b.task(plan.MarksTask, plan.Condition{})
	var counts []string
	for _, table := range b.Config.Tables {
		switch {
		case table.Marked():
			counts = append(counts, countDays(b, table))
		case len(table.IncrementalColumns) > 0:
			counts = append(counts, topRow(b, table))
		}
	}
	if counts == nil {
		return
	}
	purpose := "Each table's rows by UTC day, and its newest mark."
	if b.Incremental && b.AppendOnly {
		purpose = "Each table's newest mark, if it has new rows."
	}
	days := t.scratch("days", purpose, t.union("days", counts))
	b.Plan.Measures.HasMarks, b.Plan.Measures.Days = true, t.lastStep().Table

	asks := &plan.Asks{Topic: plan.Marks}
	data := struct{ Days, PreviousMarks, PreviousDays query.Relation }{
		days, b.sql.Define("previous_marks", "", state.MarksQuery(b.sql.Set, b.Schema)), b.sql.Define("previous_days", "", state.DaysQuery(b.sql.Set, b.Schema)),
	}
	var marks string
	switch {
	case b.rereadsDays():
		compared := b.define("compared_days", "How many rows each day has gained at or below the previous mark, and how many it has above it.",
			"compared days", b.define("both_counts", "", "both counts", data))
		marks = b.sql.Render("marks of compared days", compared)
		asks.FollowUps = map[plan.FollowUp]plan.SQL{plan.RereadDays: b.complete(b.sql.Render("reread days", compared))}
	case b.Incremental:
		marks = b.sql.Render("marks without counting", data)
	default:
		marks = b.sql.Render("marks of all rows", data)
	}
	b.Plan.Measures.Marks = b.complete(marks)
	t.add(plan.Step{Kind: plan.Question, Purpose: "Each table's new mark, and how its rows have changed.", SQL: b.Plan.Measures.Marks, Asks: asks})
}

func countDays(b *Builder, table *config.Table) string {
	found := b.Sources.Of(table)
	data := struct {
		window
		Alias         string
		Source        query.Relation
		Number        int
		CountsOldRows bool
	}{windowOf(b, table, found), table.Alias, rowsThatCount(b, table), table.Number, b.rereadsDays()}
	b.Plan.Marked = append(b.Plan.Marked, plan.Marked{Alias: table.Alias, Number: table.Number, Earliest: data.earliestMark()})
	if b.Incremental && b.AppendOnly {
		return b.sql.Render("newest of new rows", data)
	}
	return b.sql.Render("rows/days", data)
}

// topRow records the greatest incremental_columns of a table that has no mark column.
func topRow(b *Builder, table *config.Table) string {
	found := b.Sources.Of(table)
	data := struct {
		Alias  string
		Number int
		Source query.Relation
		Cells  []keyexpr.Cell
	}{Alias: table.Alias, Number: table.Number, Source: rowsThatCount(b, table)}
	for _, wanted := range table.IncrementalColumns {
		column, _ := found.Column(wanted.Name)
		data.Cells = append(data.Cells, keyexpr.CellOf(column))
	}
	data.Source = b.define(table.Alias+"_top_row", "", "top row", data)
	return b.sql.Render("cells of top row", data)
}
