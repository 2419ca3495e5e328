package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// isGroupable reports whether every engine can group by a column.
func isGroupable(column sqltype.Column) bool {
	return column.Type.Kind() != sqltype.Nested && column.Type.Kind() != sqltype.Other
}

// canFindEdits reports whether the rows of a table without a mark can be compared in all their columns, and then swapped by their one id.
func canFindEdits(b *Builder, table *config.Table) bool {
	columns := b.Sources.Of(table).Columns
	return !table.Marked() && (b.Target.Can.PatchInPlace || b.Target.Can.PatchByMerge) && !b.AppendOnly && b.Erasure == nil &&
		len(table.IDs) == 1 && !table.IDs[0].Lends() && table.IDs[0].Parents == nil &&
		columns != nil && !slices.ContainsFunc(columns, func(column sqltype.Column) bool { return !isGroupable(column) })
}

// findEdits lists each row that a table without a mark has more or less often than it had, with that gain and the id that it had.
func findEdits(b *Builder, d Delta) query.Relation {
	table := d.Fresh.Table
	data := struct {
		Earlier, Now, Both query.Relation
		Columns            []string
		ID                 string
	}{Earlier: d.Earlier, Now: d.Fresh.From, Columns: sqltype.Names(d.Fresh.Columns.Columns), ID: table.IDs[0].Name}
	data.Both = b.define(table.Alias+"_then_and_now", "", "whole rows then and now", data)
	return b.task("edited_rows."+table.Alias, onDemand).scratch(table.Alias+"_edits",
		table.Alias+" has no mark, so it is compared whole with what the last run read.", b.sql.Render("edited rows", data))
}

// compared has a row for each combination of the named columns that a table without a mark has more or less often than it had.
func (d Delta) compared(b *Builder) query.Relation {
	type column struct {
		Name string
		// Text is set for a type that not every engine can group by.
		Text string
	}
	alias := d.Fresh.Table.Alias
	gains, comment := d.Edits, alias+": the edits of columns that the config names."
	if gains == "" {
		gains, comment = b.define(alias+"_then_and_now", "", "rows then and now", d), alias+" has no mark, so it is compared whole with what the last run read."
	}
	return b.define(alias+"_changed", comment, "rows that differ", struct {
		From    query.Relation
		Columns []column
	}{gains, each(d.Named, func(name string) column {
		own, _ := d.Fresh.Columns.Column(name)
		if !isGroupable(own) {
			return column{name, b.sql.Render("text", keyexpr.CellOf(own))}
		}
		return column{Name: name}
	})})
}

// CanSwapEdited reports whether SwapEdited can bring a table's enriched rows up to date.
func CanSwapEdited(b *Builder, table *config.Table, ids []IDs) bool {
	return canFindEdits(b, table) && ids[0].Extent == TouchedGroups
}

// SwapEdited brings the enriched table of a source without a mark up to date.
// It writes the rows of the touched groups, those of the groups with an edited row, and those without an id.
func SwapEdited(b *Builder, d Delta, ids IDs) Enriched {
	table, id := d.Fresh.Table, ids.ID
	t, enriched := b.task("enrich."+table.Alias, b.ifSourcesChanged()), PublishedEnriched(b, table)
	data := struct {
		Touched, Edits, Edited, Lookup, Found query.Relation
		ID, IDColumn                          string
	}{Touched: ids.Touched.IDs, Edits: d.Edits, Lookup: b.published(id.Output(config.Lookup)), Found: ids.Found.Lookup, ID: id.Name, IDColumn: id.Kind()}
	data.Edited = b.define("edited_ids", "The groups that were not found again, but have an edited row.", "ids of other edited rows", data)
	stale := t.scratch(table.Alias+"_stale_ids", "The ids whose rows of "+table.Alias+" are written anew. The empty text stands for no id.", b.sql.Render("ids to rewrite", data))

	mapping := Mapping{Graph: ids.Whole.Graph, Lookup: b.define("due_lookup", "", "lookup of rewritten ids", data)}
	rows, joined := d.Fresh, joinID(b, d.Fresh, ids, mapping, map[string]bool{})
	rows.Conditions = []string{b.sql.Render("has such an id or none", joined)}
	enriched.Rows = t.scratch(table.Alias+"_rewritten", table.Alias+": those rows, with the id of the row's leader.",
		b.sql.Render("enrich/enriched", rowsWithIDs{rows, storedColumns(b, rows.Columns), []joinedID{joined}}))
	enriched.IsExtended, enriched.Stays, enriched.Counted = true, []string{lacksIDIn(b, id, stale)}, d.Fresh.From

	patchOutput(b, plan.Output{Name: table.Enriched()}, b.ifSourcesChanged(), swap{
		Stale: stale, Fresh: enriched.Rows, Keys: []plan.SwapKey{{Published: id.Name, Stale: "group_id", AsText: true}},
		Columns: append(sqltype.Names(enriched.Columns.Columns), id.Name),
	})
	return enriched
}
