package stage

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// swap takes an output's stale rows out, and puts fresh ones in.
type swap struct {
	Published, Stale, Fresh query.Relation
	// Keys match a published row to a row of Stale. Published rows that match a row of Fresh must be stale too.
	Keys []plan.SwapKey
	// Columns are the output's.
	Columns []string
}

// publishTask holds the steps that only bring this run's rows into an output that stays otherwise as it is.
func (b *Builder) publishTask(output string, when plan.Condition) task {
	return b.task("publish."+output, when)
}

// inPlace adds a statement that changes an output's rows as the run is published.
func (t task) inPlace(output plan.Output, purpose, statement string) {
	t.add(plan.Step{Kind: plan.Patch, Purpose: purpose, Output: output, SQL: t.complete(statement)})
}

// canMerge reports whether the rows of an output with some columns are swapped by MERGE.
func (b *Builder) canMerge(columns []string) bool {
	return b.Target.Can.PatchByMerge && len(columns) <= dialect.WidestMerge
}

// byMerge has two of the run's tables merged into an output as the run is published.
func (t task) byMerge(output plan.Output, rows swap) {
	rows.Published = t.published(output.Name)
	t.add(plan.Step{
		Kind: plan.Patch, Output: output, SQL: t.complete(t.sql.Render("patched", rows)),
		Swap: &plan.Swap{Stale: rows.Stale.Table(), Fresh: rows.Fresh.Table(), Keys: rows.Keys, Columns: rows.Columns},
	})
}

// patched is a subquery for an output's rows as they will be.
func patched(b *Builder, output string, rows swap) query.Relation {
	rows.Published = b.published(output)
	return b.define("patched_"+output, "", "patched", rows)
}

// patchOutput swaps rows in place where the target can, and otherwise replaces the output by a copy with the rows swapped.
// It returns a subquery, so that no later step has to wait for the copy.
func patchOutput(b *Builder, output plan.Output, when plan.Condition, rows swap) query.Relation {
	t := b.publishTask(output.Name, when)
	rows.Published = b.published(output.Name)
	switch {
	case b.IsSearch:
	case b.Target.Can.PatchInPlace:
		t.inPlace(output, "The touched groups' rows go.", b.sql.Render("delete stale", rows))
		t.inPlace(output, "Their new rows come in.", b.sql.Render("insert all", struct{ Table, From query.Relation }{rows.Published, rows.Fresh}))
	case b.canMerge(rows.Columns):
		t.byMerge(output, rows)
	default:
		t.output(plan.Replace, output, "A copy of "+output.Name+", with the touched groups' new rows in place of their old ones.", b.sql.Render("patched", rows))
	}
	return patched(b, output.Name, rows)
}
