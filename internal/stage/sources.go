package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// A run takes each source row once. A source may be rebuilt while the run goes on, and two reads of it could then give the
// graph other rows than the enriched table, or hide a forgotten person's rows from the step that leaves them out.
// So all steps read one copy, and the state describes that copy. Files need none, since a file that changes fails the run.

// reading is how a run reads one table.
type reading struct {
	// origin has the rows that pass the table's where. isSteady says that every read of it gives the same rows.
	origin   Rows
	isSteady bool
	// taken are the rows that the run takes from there, the forgotten among them: all, or in an incremental run the fresh ones.
	taken Rows
	// all are the rows that count once the run is published.
	all Rows
	// delta is set in an incremental run.
	delta Delta
}

// ReadSources finds each table's mark, settles which of its rows the run takes, and measures those for the state.
func ReadSources(b *Builder) {
	b.readings = map[*config.Table]*reading{}
	for _, table := range b.Config.Tables {
		b.readings[table] = originOf(b, table)
	}
	days := findMarks(b)
	for _, table := range b.Config.Tables {
		if r := b.readings[table]; b.Incremental && table.Marked() {
			r.takeFreshRows(b)
		} else {
			r.takeAllRows(b)
		}
	}
	recordDays(b, days)
	hideForgottenMarks(b)
}

// AllRows is a source's rows up to its new mark, less the forgotten. Those above it arrived during the run, and are left for the next.
func AllRows(b *Builder, table *config.Table) Rows { return b.readings[table].all }

// DeltaOf is how a table differs from what the last run read. Only an incremental run has it.
func DeltaOf(b *Builder, table *config.Table) Delta { return b.readings[table].delta }

func originOf(b *Builder, table *config.Table) *reading {
	found := b.Sources.Of(table)
	r := &reading{origin: Rows{Table: table, From: query.Relation(found.SQL()), Columns: found}, isSteady: found.IsViewOfFiles()}
	if table.Where.SQL != "" {
		r.origin.From = b.define(table.Alias+"_kept", "", "rows that count", struct{ Table, Condition string }{found.SQL(), table.Where.SQL})
	}
	// Without its columns' names, the enriched table is written from all of the source, whose days must be those that were compared.
	if b.rereadsDays() && table.Marked() && found.Columns == nil {
		r.origin, r.isSteady = copyRows(b.task(plan.PrepareTask, plan.Condition{}), r.origin), true
	}
	return r
}

func copyRows(t task, rows Rows) Rows {
	alias := rows.Table.Alias
	copied := t.scratch(alias+"_copy", alias+" is read once, so that all steps get the same rows though it may change meanwhile.",
		t.sql.Render("stored rows", struct {
			Columns []string
			Rows    Rows
		}{storedColumns(t.Builder, rows.Columns), rows}))
	return Rows{Table: rows.Table, From: copied, Columns: asStored(t.Builder, rows.Columns)}
}

// upToMark leaves out the origin's rows that are above the table's new mark.
func (r *reading) upToMark(b *Builder) Rows {
	rows := r.origin
	if rows.Table.Marked() {
		rows.Conditions = []string{b.sql.Render("is up to mark", windowOf(b, rows.Table, rows.Columns))}
	}
	return rows
}

func (r *reading) takeAllRows(b *Builder) {
	table := r.origin.Table
	t := b.task("rows."+table.Alias, onDemand)
	r.taken = r.upToMark(b)
	buildsFromRows := !b.Skip.Enrichments || slices.ContainsFunc(table.IDs, func(id *config.ID) bool { return !b.Skip.Has(id) })
	if !r.isSteady && buildsFromRows {
		r.taken = copyRows(t, r.taken)
	}
	r.all = takeWithoutForgotten(t, table.Alias+"_forgotten", r.taken)
	if b.Incremental {
		r.delta = deltaWithoutMark(b, r.all)
	}
}

func (r *reading) takeFreshRows(b *Builder) {
	table, found := r.origin.Table, r.origin.Columns
	t := b.task("fresh_rows."+table.Alias, onDemand)
	fresh := t.scratch(table.Alias+"_fresh_rows", table.Alias+": the rows that the published tables lack.", b.sql.Render("rows/fresh_rows", struct {
		window
		Source      query.Relation
		Columns     []string
		RereadsDays bool
	}{windowOf(b, table, found), r.origin.From, storedColumns(b, found), b.rereadsDays()}))
	r.taken = Rows{Table: table, From: fresh, Columns: asStored(b, found)}
	r.delta = deltaWithMark(t, r.taken)
	if r.isSteady || found.Columns == nil {
		r.all = withoutForgotten(b.task("rows."+table.Alias, onDemand), table.Alias+"_forgotten", r.upToMark(b))
		return
	}
	whole := r.delta
	whole.Named = sqltype.Names(r.taken.Columns.Columns)
	r.all = whole.current(b)
}
