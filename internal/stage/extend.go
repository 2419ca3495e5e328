package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// CanExtend reports whether a published enriched table can be brought up to date from fresh rows alone.
func CanExtend(b *Builder, table *config.Table, ids []IDs) bool {
	switch {
	case !table.Marked() || slices.ContainsFunc(ids, func(ids IDs) bool { return ids.Extent == NoGroups }):
		return false
	case b.Sources.Of(table).Columns == nil && b.Config.MastersRunCode(table):
		return false // they must name the columns that they need
	case b.AppendOnly:
		return true
	case b.Sources.Of(table).Columns == nil && !b.Target.Can.PatchInPlace:
		return false // a copy must name the columns
	}
	// Where a group may have split, an earlier row's old id doesn't tell its new one.
	return !slices.ContainsFunc(ids, func(ids IDs) bool { return ids.Extent == AllGroups })
}

// Extend adds fresh rows to a published enriched table, in place of the days that were read again,
// and gives its earlier rows their new ids.
func Extend(b *Builder, fresh Rows, ids []IDs) Enriched {
	table := fresh.Table
	output, enriched := plan.Output{Name: table.Enriched()}, PublishedEnriched(b, table)
	outdating := append(each(ids, func(ids IDs) plan.Fact { return idsMoved(ids.ID, table) }), hasLateRows(table))
	copies := !b.AppendOnly && !b.Target.Can.PatchInPlace

	appends := plan.If(hasNewRows(table), hasLateRows(table))
	if copies {
		appends = plan.If(hasNewRows(table)).Unless(outdating...)
	}
	enriched.IsExtended = true
	enriched.Rows = b.task("enrich."+table.Alias, appends).output(plan.Append, output, table.Alias+": its fresh rows, with the id of the row's leader.",
		withIDs(b, fresh, storedColumns(b, fresh.Columns), ids, func(ids IDs) Mapping { return ids.Found }))

	switch {
	case copies:
		b.publishTask(output.Name, plan.If(outdating...)).output(plan.Replace, output,
			"A copy of "+output.Name+": its earlier rows with their new ids, less the days that were read again, and its fresh rows.",
			currentRows(b, enriched, sqltype.Names(enriched.Columns.Columns), ids))
	case !b.AppendOnly:
		patchEarlierRows(b, enriched, ids)
	}
	return enriched
}

func patchEarlierRows(b *Builder, enriched Enriched, ids []IDs) {
	table := enriched.Table
	output, published := plan.Output{Name: table.Enriched()}, b.published(table.Enriched())
	b.publishTask(output.Name, plan.If(hasLateRows(table))).inPlace(output, "The days that were read again go.",
		b.sql.Render("delete reread days", struct {
			window
			Published query.Relation
		}{windowOf(b, table, enriched.Columns), published}))
	for _, ids := range ids {
		b.publishTask(output.Name, plan.If(idsMoved(ids.ID, table))).inPlace(output, "Earlier rows follow the ids that changed.",
			b.sql.Render("update ids", struct {
				Published, Changes query.Relation
				Name               string
			}{published, ids.Changes, ids.ID.Name}))
	}
}

// currentRows selects some columns and ids of an extended table. Further conditions narrow its earlier rows.
func currentRows(b *Builder, enriched Enriched, columns []string, ids []IDs, conditions ...string) string {
	type changedID struct {
		Name, Alias string
		Changes     query.Relation
	}
	return b.sql.Render("current rows", struct {
		Published, Fresh                query.Relation
		Columns, AllColumns, Conditions []string
		IDs                             []changedID
	}{
		Published: b.published(enriched.Table.Enriched()), Fresh: enriched.Rows,
		Columns: columns, AllColumns: slices.Concat(columns, each(ids, func(ids IDs) string { return ids.ID.Name })),
		Conditions: append([]string{b.sql.Render("is in kept day", windowOf(b, enriched.Table, enriched.Columns))}, conditions...),
		IDs:        each(ids, func(ids IDs) changedID { return changedID{ids.ID.Name, ids.ID.Name + "_changes", ids.Changes} }),
	})
}
