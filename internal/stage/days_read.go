package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/state"
)

// someTables is the data of the templates that choose the rows of some tables from a relation with a table_id.
type someTables struct {
	Days, Marks query.Relation
	Numbers     []int
}

// recordDays counts the rows that the run has taken, for the next to compare with. The days that findMarks counted will do for a steady source.
func recordDays(b *Builder, counted query.Relation) {
	if counted == "" || b.onlyAppends() {
		return
	}
	var selects []string
	steady := someTables{Days: counted}
	for _, table := range b.markedTables() {
		r := b.readings[table]
		if r.isSteady {
			steady.Numbers = append(steady.Numbers, table.Number)
			continue
		}
		taken := dayCountOf(b, r.taken)
		selects = append(selects, b.sql.Render("days of rows read", taken))
		if b.Incremental {
			selects = append(selects, b.sql.Render("days not read again", struct {
				dayCount
				Days query.Relation
			}{taken, previousDays(b)}))
		}
	}
	days := counted
	if selects != nil {
		if steady.Numbers != nil {
			selects = append(selects, b.sql.Render("days of tables", steady))
		}
		t := b.task("days_read", b.ifSourcesChanged())
		days = t.scratch("days_read", "The rows that were really read, by UTC day, for the next run to compare with.", t.union("days_read", selects))
		if b.Incremental {
			t.lastStep().StandIn = plan.SQL(state.DaysQuery(b.sql.Set, b.Schema))
		}
	}
	b.Plan.Measures.Days = new(days.Table())
}

// hideForgottenMarks keeps a forgotten value out of the state, where a table's mark is also a key: the newest mark of the other rows is recorded.
// A forgotten row above it counts as new in each run, and is left out again.
func hideForgottenMarks(b *Builder) {
	var selects []string
	var hidden someTables
	for _, table := range b.markedTables() {
		mark := table.IncrementalColumns[0].Name
		readsMark := func(part config.Part) bool { return part.Column.Is(mark) || part.Expression.Mentions(mark) }
		if !b.Forgotten.Exists() || !slices.ContainsFunc(table.KeyParts(), readsMark) {
			continue
		}
		rows := AllRows(b, table)
		hidden.Numbers, selects = append(hidden.Numbers, table.Number), append(selects, b.sql.Render("newest remembered mark", struct {
			dayCount
			Rows Rows
		}{dayCountOf(b, rows), rows}))
	}
	if selects == nil {
		return
	}
	hidden.Marks = b.sql.Define("marks", "", string(b.Plan.Measures.Marks))
	t := b.task("marks_to_record", plan.Condition{})
	marks := t.scratch("marks_to_record", "The marks, none of which is a forgotten value.", t.union("marks", append(selects, b.sql.Render("marks of other tables", hidden))))
	b.Plan.Measures.Marks = plan.SQL(b.sql.Render("all", marks))
}
