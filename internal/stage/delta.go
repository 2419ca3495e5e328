package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// Delta is how a source's rows differ from those of its enriched table, which still holds what the last run read.
type Delta struct {
	// Fresh are the rows above the previous mark and those of the days that are read again. Without a mark, all rows are fresh.
	Fresh Rows
	// Earlier are the enriched table's rows, less those that this run erases. Erased are those, if there may be any.
	Earlier, Erased query.Relation
	// Named are the columns that ids and master tables depend on.
	Named []string
}

// FindDelta copies a table's fresh rows once, so that the graph and the enriched table get the same rows.
func FindDelta(b *Builder, table *config.Table) Delta {
	d := Delta{Fresh: AllRows(b, table), Earlier: b.published(table.Enriched())}
	if table.Marked() {
		found, t := b.Sources.Of(table), b.task("fresh_rows."+table.Alias, onDemand)
		fresh := t.scratch(table.Alias+"_fresh_rows", table.Alias+": the rows that the published tables lack.", b.sql.Render("rows/fresh_rows", struct {
			window
			Source      query.Relation
			Columns     []string
			RereadsDays bool
		}{windowOf(b, table, found), rowsThatCount(b, table), storedColumns(b, found), b.rereadsDays()}))
		d.Fresh = withoutForgotten(t, table.Alias+"_fresh_forgotten", Rows{Table: table, From: fresh, Columns: asStored(b, found)})
		if b.Erasure != nil {
			d.findErased(t)
		}
	}
	d.Named = namedColumns(b, table, d.Fresh.Columns)
	return d
}

func (d *Delta) findErased(t task) {
	alias := d.Fresh.Table.Alias
	if cells, mayHold := findForgotten(t, alias+"_earlier_forgotten", d.over(d.Earlier)); mayHold {
		d.Earlier, d.Erased = t.define(alias+"_earlier", "", "remembered rows", cells), t.define(alias+"_erased", "", "forgotten rows", cells)
	}
}

// CanTellChanges reports whether the SQL can name all the columns of a table that matter.
func CanTellChanges(b *Builder, table *config.Table) bool {
	return b.Sources.Of(table).Columns != nil || !hasExpression(table) && !b.Config.MastersRunCode(table)
}

// over is other rows with the same columns.
func (d Delta) over(relation query.Relation) Rows {
	return Rows{Table: d.Fresh.Table, From: relation, Columns: d.Fresh.Columns}
}

// someRows is the data of the template of that name.
type someRows struct {
	From                query.Relation
	Columns, Conditions []string
}

func (d Delta) selectNamed(b *Builder, from query.Relation, conditions ...string) string {
	return b.sql.Render("some rows", someRows{from, d.Named, conditions})
}

// changed are the rows that came or went. A day that is read again counts whole.
func (d Delta) changed(b *Builder) Rows {
	table := d.Fresh.Table
	if !table.Marked() {
		return d.over(d.compared(b))
	}
	selects := each(append([]query.Relation{d.Fresh.From}, d.gone(b)...), func(rows query.Relation) string { return d.selectNamed(b, rows) })
	return d.over(b.define(table.Alias+"_changed", table.Alias+": its fresh rows, and the earlier rows that they replace.", "union", selects))
}

// gone are the enriched rows that a table with a mark loses: those of the days that are read again, and those that are erased.
func (d Delta) gone(b *Builder) []query.Relation {
	table := d.Fresh.Table
	gone := []query.Relation{b.define(table.Alias+"_stale", "", "rows that count", struct {
		Table     query.Relation
		Condition string
	}{d.Earlier, b.sql.Render("is in reread day", windowOf(b, table, d.Fresh.Columns))})}
	if d.Erased != "" {
		gone = append(gone, d.Erased)
	}
	return gone
}

// compared has a row for each combination of the named columns that the table has more or less often than it had.
func (d Delta) compared(b *Builder) query.Relation {
	type column struct {
		Name string
		// Text is set for a type that not every engine can group by.
		Text string
	}
	alias := d.Fresh.Table.Alias
	both := b.define(alias+"_then_and_now", "", "rows then and now", d)
	return b.define(alias+"_changed", alias+" has no mark, so it is compared whole with what the last run read.", "rows that differ", struct {
		From    query.Relation
		Columns []column
	}{both, each(d.Named, func(name string) column {
		own, _ := d.Fresh.Columns.Column(name)
		if kind := own.Type.Kind(); kind == sqltype.Nested || kind == sqltype.Other {
			return column{name, b.sql.Render("text", keyexpr.CellOf(own))}
		}
		return column{Name: name}
	})})
}

// current are the table's rows as they are now. With a mark, the conditions narrow those that are not fresh.
func (d Delta) current(b *Builder, conditions ...string) Rows {
	table := d.Fresh.Table
	if !table.Marked() {
		return d.Fresh
	}
	conditions = slices.Concat([]string{b.sql.Render("is in kept day", windowOf(b, table, d.Fresh.Columns))}, conditions)
	return d.over(b.define(table.Alias+"_rows", "", "union", []string{d.selectNamed(b, d.Earlier, conditions...), d.selectNamed(b, d.Fresh.From)}))
}

// hasIDIn is the condition that an enriched row's id is a group_id of some relation. There, the empty text stands for no id.
func hasIDIn(b *Builder, id *config.ID, groups query.Relation) string {
	return b.sql.Render("has id in", struct {
		ID        string
		Groups    query.Relation
		MayLackID bool
	}{keyexpr.InSource(id.Name), groups, id.Blocks() || b.Erasure != nil})
}

// idsOfRows selects the ids of some enriched rows as group_id, with the empty text for no id.
func idsOfRows(b *Builder, id *config.ID, rows query.Relation) string {
	return b.sql.Render("ids of rows", struct {
		ID   string
		From query.Relation
	}{keyexpr.InSource(id.Name), rows})
}
