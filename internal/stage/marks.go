package stage

import (
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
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
	Previous, New, Oldest, RereadFrom, RereadTo string
	DaysToReread                                plan.Parameter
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
	w.Previous, w.New, w.Oldest = mark(plan.PreviousMark), mark(plan.Mark), mark(plan.OldestMark)
	w.RereadFrom, w.RereadTo = mark(plan.RereadFrom), mark(plan.RereadTo)
	return w
}

// earliestMark is below every mark of the window's type.
func (w window) earliestMark() string {
	if w.Written != "" || w.Column.Type.IsTime() {
		return "0001-01-01"
	}
	return "-9223372036854775808"
}

// rereadsDays reports whether the run compares each day's rows with those that the last run read.
func (b *Builder) rereadsDays() bool { return b.Incremental && !b.AppendOnly }

// onlyAppends reports whether the run takes the rows above the previous marks, and looks at no others.
func (b *Builder) onlyAppends() bool { return b.Incremental && b.AppendOnly }

func (b *Builder) markedTables() []*config.Table {
	return slices.DeleteFunc(slices.Clone(b.Config.Tables), func(table *config.Table) bool { return !table.Marked() })
}

// findMarks finds each table's new mark, and asks how its rows differ from those that the last run read. It returns the table of days.
func findMarks(b *Builder) query.Relation {
	t, counts := b.task(plan.MarksTask, plan.Condition{}), each(b.markedTables(), func(table *config.Table) string { return countDays(b, table) })
	if len(counts) == 0 {
		return ""
	}
	purpose := "Each table's rows by UTC day, and its newest mark."
	if b.onlyAppends() {
		purpose = "Each table's newest mark, if it has new rows."
	}
	days := t.scratch("days", purpose, t.union("days", counts))

	asks := &plan.Asks{Topic: plan.Marks}
	data := struct{ Days, PreviousMarks, PreviousDays query.Relation }{days, b.sql.Define("previous_marks", "", state.MarksQuery(b.sql.Set, b.Schema)), previousDays(b)}
	var marks string
	switch {
	case b.rereadsDays():
		compared := b.define("compared_days", "A day differs if its rows up to the previous mark have another count or checksum than those that were read.",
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
	return days
}

func previousDays(b *Builder) query.Relation {
	return b.sql.Define("previous_days", "", state.DaysQuery(b.sql.Set, b.Schema))
}

// dayCount is the data of the templates that count some rows of a table by day.
type dayCount struct {
	window
	Alias  string
	Number int
	Source query.Relation
	// Hashed are the cells of a row's hash. Without them the checksum is NULL.
	Hashed       []string
	TellsNewRows bool
}

func dayCountOf(b *Builder, rows Rows) dayCount {
	table := rows.Table
	return dayCount{window: windowOf(b, table, rows.Columns), Alias: table.Alias, Number: table.Number, Source: rows.From, Hashed: hashedCells(b, rows)}
}

func countDays(b *Builder, table *config.Table) string {
	r := b.readings[table]
	data := dayCountOf(b, r.origin)
	b.Plan.Marked = append(b.Plan.Marked, plan.Marked{Alias: table.Alias, Number: table.Number, Earliest: data.earliestMark()})
	switch {
	case b.onlyAppends():
		return b.sql.Render("newest of new rows", data)
	case b.Incremental:
		data.TellsNewRows = true
	case !r.isSteady:
		data.Hashed = nil // nothing is compared, and the state takes its checksums from the copy
	}
	return b.sql.Render("rows/days", data)
}

// hashedCells are a row's cells as its enriched table stores them, so that a source and a copy of it have one checksum.
// If the columns are unknown they are those that the config names, and the enriched table is then written whole.
func hashedCells(b *Builder, rows Rows) []string {
	columns := slices.Clone(rows.Columns.Columns)
	if columns == nil {
		columns = each(namedColumns(b, rows.Table, rows.Columns), func(name string) sqltype.Column { return sqltype.Column{Name: name} })
	}
	if rows.Columns.HasFractions {
		columns = append(columns, sqltype.Column{Name: source.MicrosecondsColumn, Type: sqltype.Bigint})
	}
	slices.SortFunc(columns, func(a, b sqltype.Column) int { return strings.Compare(diag.Fold(a.Name), diag.Fold(b.Name)) })
	return each(columns, func(column sqltype.Column) string {
		stored := keyexpr.Cell{SQL: b.sql.Render("stored", keyexpr.CellOf(column)), Type: sqltype.Type(b.Target.StoredType(string(column.Type)))}
		return b.sql.Render("hashable", stored)
	})
}
