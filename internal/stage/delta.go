package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
)

// Delta is how a source's rows differ from those of its enriched table, which still holds what the last run read.
type Delta struct {
	// Fresh are the rows above the previous mark and those of the days that are read again. Without a mark, all rows are fresh.
	Fresh Rows
	// Earlier are the enriched table's rows, less those that this run erases. Erased are those, if there may be any.
	Earlier, Erased query.Relation
	// Edits, if set, are the rows of a table without a mark that came or went, each with its idunify_gain and the id that it had.
	Edits query.Relation
	// Named are the columns that ids and master tables depend on.
	Named []string
}

func deltaWithMark(t task, fresh Rows) Delta {
	table := fresh.Table
	d := Delta{
		Fresh: takeWithoutForgotten(t, table.Alias+"_fresh_forgotten", fresh), Earlier: t.published(table.Enriched()), Named: namedColumns(t.Builder, table, fresh.Columns),
	}
	if t.Erasure != nil {
		d.findErased(t)
	}
	return d
}

func deltaWithoutMark(b *Builder, all Rows) Delta {
	d := Delta{Fresh: all, Earlier: b.published(all.Table.Enriched()), Named: namedColumns(b, all.Table, all.Columns)}
	if canFindEdits(b, all.Table) {
		d.Edits = findEdits(b, d)
	}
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

// current are the table's rows as they are now. With a mark, the conditions narrow those that are not fresh.
func (d Delta) current(b *Builder, conditions ...string) Rows {
	if !d.Fresh.Table.Marked() {
		return d.Fresh
	}
	if b.rereadsDays() {
		conditions = slices.Concat([]string{d.isKept(b)}, conditions)
	}
	return d.withFresh(b, d.selectNamed(b, d.Earlier, conditions...))
}

// withFresh adds the fresh rows to a SELECT of earlier ones.
func (d Delta) withFresh(b *Builder, earlier string) Rows {
	return d.over(b.define(d.Fresh.Table.Alias+"_rows", "", "union", []string{earlier, d.selectNamed(b, d.Fresh.From)}))
}

// isKept is the condition that an earlier row is not of a day that is read again.
func (d Delta) isKept(b *Builder) string {
	return b.sql.Render("is in kept day", windowOf(b, d.Fresh.Table, d.Fresh.Columns))
}

// hasIDIn is the condition that an enriched row's id is a group_id of some relation. There, the empty text stands for no id.
func hasIDIn(b *Builder, id *config.ID, groups query.Relation) string {
	return b.sql.Render("has id in", struct {
		ID        string
		Groups    query.Relation
		MayLackID bool
	}{keyexpr.InSource(id.Name), groups, id.Blocks() || b.Erasure != nil})
}

// lacksIDIn is the opposite of hasIDIn.
func lacksIDIn(b *Builder, id *config.ID, groups query.Relation) string {
	return b.sql.Render("lacks id in", struct {
		ID     string
		Groups query.Relation
	}{keyexpr.InSource(id.Name), groups})
}

// idsOfRows selects the ids of some enriched rows as group_id, with the empty text for no id.
func idsOfRows(b *Builder, id *config.ID, rows query.Relation) string {
	return b.sql.Render("ids of rows", struct {
		ID   string
		From query.Relation
	}{keyexpr.InSource(id.Name), rows})
}
