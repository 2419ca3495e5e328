package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// CanExtend reports whether a published enriched table can be brought up to date without reading all of its source.
func CanExtend(b *Builder, table *config.Table, ids []IDs) bool {
	isKnown := b.Sources.Of(table).Columns != nil
	switch {
	case !table.Marked() || slices.ContainsFunc(ids, func(ids IDs) bool { return ids.Extent == NoGroups }):
		return false
	case b.AppendOnly:
		return isKnown || !b.Config.MastersRunCode(table) // they must name the columns that they need
	}
	// To give an earlier row another id, the SQL must name its other columns.
	return isKnown && !slices.ContainsFunc(ids, func(ids IDs) bool { return ids.Extent == AllGroups })
}

// Append adds fresh rows to a published enriched table, and leaves its earlier rows as they are.
func Append(b *Builder, d Delta, ids []IDs) Enriched {
	table := d.Fresh.Table
	enriched := PublishedEnriched(b, table)
	enriched.IsExtended = true
	enriched.Rows = b.task("enrich."+table.Alias, plan.If(hasNewRows(table))).output(plan.Append, plan.Output{Name: table.Enriched()},
		table.Alias+": its fresh rows, with the id of the row's leader.", withIDs(b, d.Fresh, storedColumns(b, d.Fresh.Columns), ids, foundMapping))
	enriched.Counted = b.sql.Define(table.Alias+"_rows", "", currentRows(b, enriched, []string{ids[0].ID.Name}))
	return enriched
}

func foundMapping(ids IDs) Mapping { return ids.Found }
func wholeMapping(ids IDs) Mapping { return ids.Whole }

// Extend brings a published enriched table up to date. The days that were read again go, and the rows whose id may have changed.
// The fresh rows come in, and those others with their new ids.
func Extend(b *Builder, d Delta, ids []IDs) Enriched {
	table, window := d.Fresh.Table, windowOf(b, d.Fresh.Table, d.Fresh.Columns)
	output, enriched := plan.Output{Name: table.Enriched()}, PublishedEnriched(b, table)
	columns := sqltype.Names(enriched.Columns.Columns)
	allColumns := slices.Concat(columns, each(ids, func(ids IDs) string { return ids.ID.Name }))
	enriched.IsExtended, enriched.Stays = true, []string{b.sql.Render("is in kept day", window)}
	outdating, isMoved := []plan.Fact{rereadsDays(table)}, []string{}
	for _, ids := range ids {
		outdating, isMoved = append(outdating, idsMoved(ids.ID, table)), append(isMoved, hasIDIn(b, ids.ID, ids.Moved))
		enriched.Stays = append(enriched.Stays, lacksIDIn(b, ids.ID, ids.Moved))
	}

	// A row that is taken out for one id needs all of them, and one that was lent need not be in a touched group.
	mapping := foundMapping
	if len(ids) > 1 || ids[0].ID.Lends() {
		mapping = wholeMapping
	}
	d.Named = []string{table.IncrementalColumns[0].Name}
	enriched.Counted = d.current(b).From
	d.Named = columns
	if touchedRows, areCopied := ids[0].Touched.Rows[table]; areCopied && len(ids) == 1 && !ids[0].ID.Lends() && b.Erasure == nil {
		d.Earlier = touchedRows // only a touched group's id can have changed
	}
	appends := plan.If(append(slices.Clone(outdating), hasNewRows(table))...)
	if !b.Target.Can.PatchInPlace {
		appends = plan.If(hasNewRows(table)).Unless(outdating...)
	}
	t := b.task("enrich."+table.Alias, appends)
	enriched.Rows = t.output(plan.Append, output, table.Alias+": its fresh rows and those whose id may have changed, with the id of the row's leader.",
		withIDs(b, d.current(b, b.sql.Render("any of", isMoved)), storedColumns(b, d.Fresh.Columns), ids, mapping))

	t = b.publishTask(output.Name, plan.If(outdating...))
	switch {
	case b.Target.Can.PatchInPlace:
		deleting := func(condition string) string {
			return b.sql.Render("delete rows", someRows{From: b.published(output.Name), Conditions: []string{condition}})
		}
		t.under(plan.If(outdating[0])).inPlace(output, "The days that were read again go.", deleting(b.sql.Render("is in reread day", window)))
		for i := range ids {
			t.under(plan.If(outdating[i+1])).inPlace(output, "The rows whose id may have changed go.", deleting(isMoved[i]))
		}
	case b.canMerge(allColumns):
		mergeEnriched(t, enriched, allColumns)
	default:
		t.output(plan.Replace, output, "A copy of "+output.Name+", with this run's rows in place of those that they replace.", currentRows(b, enriched, allColumns))
	}
	return enriched
}

// mergeEnriched swaps rows by their mark and ids, since they have no key. A row that stays, but shares those with a new one, is swapped for itself.
func mergeEnriched(t task, enriched Enriched, columns []string) {
	table := enriched.Table
	mark, _ := enriched.Columns.Column(table.IncrementalColumns[0].Name)
	data := struct {
		Published, Rows, Keyed query.Relation
		Keys                   []plan.SwapKey
		Stays                  []string
	}{Published: t.published(table.Enriched()), Rows: enriched.Rows, Keys: []plan.SwapKey{{Published: mark.Name, Stale: "mark", AsText: true}}, Stays: enriched.Stays}
	for _, id := range table.IDs {
		data.Keys = append(data.Keys, plan.SwapKey{Published: id.Name, Stale: "of_" + id.Name, AsText: true})
	}
	data.Keyed = t.define("new_keys", "", "keys of new rows", data)
	fresh := t.scratch(table.Alias+"_swapped_in", "This run's rows, and the earlier ones that stay and have the same mark and ids.", t.sql.Render("rows to swap in", data))
	stale := t.scratch(table.Alias+"_swapped_out", "The mark and ids of the rows that go.", t.sql.Render("keys to swap out", data))
	t.byMerge(plan.Output{Name: table.Enriched()}, swap{Stale: stale, Fresh: fresh, Keys: data.Keys, Columns: columns})
}

// currentRows selects some columns of an extended table as it will be. Further conditions narrow the earlier rows that stay.
func currentRows(b *Builder, enriched Enriched, columns []string, conditions ...string) string {
	return b.sql.Render("union", []string{
		b.sql.Render("some rows", someRows{b.published(enriched.Table.Enriched()), columns, slices.Concat(conditions, enriched.Stays)}),
		b.sql.Render("some rows", someRows{From: enriched.Rows, Columns: columns}),
	})
}

// Moved lists the ids of the earlier rows that must get their id anew, as group_id.
func Moved(b *Builder, ids IDs, deltas []Delta) query.Relation {
	id := ids.ID
	selects := []string{b.sql.Render("ids that changed", ids.Changes)}
	if ids.Touched.Reassigned != "" {
		selects = append(selects, b.sql.Render("all", ids.Touched.Reassigned))
	}
	if id.Lends() {
		loans := loansOf(b, ids)
		loans.Changed = b.define("changed_loans", "", "changed loans", loans)
		selects = append(selects, b.sql.Render("ids of relent rows", loans))
	}
	for _, d := range deltas {
		if d.Erased != "" {
			selects = append(selects, idsOfRows(b, id, d.Erased))
		}
	}
	if len(selects) == 1 {
		return b.sql.Define("moved_"+id.Name, "", selects[0])
	}
	t := b.idTask(id, "moved_ids")
	return t.scratch(id.Name+"_moved_ids", "The ids of the earlier rows that may get another.", b.sql.Render("distinct ids", b.sql.Define("moved", "", t.union(id.Name+"_moved", selects))))
}
