package stage

import (
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// swap takes an output's stale rows out, and puts fresh ones in.
type swap struct {
	Published, Stale, Fresh query.Relation
	// Columns match a published row to a row of Stale.
	Columns []staleColumn
}

type staleColumn struct{ Published, Stale string }

// publishTask holds the steps that only bring this run's rows into an output that stays otherwise as it is.
func (b *Builder) publishTask(output string, when plan.Condition) task {
	return b.task("publish."+output, when)
}

// inPlace adds a statement that changes an output's rows as the run is published.
func (t task) inPlace(output plan.Output, purpose, statement string) {
	t.add(plan.Step{Kind: plan.Patch, Purpose: purpose, Output: output, SQL: plan.SQL(statement)})
}

// patchOutput swaps rows in place where the target can, and otherwise replaces the output by a copy with the rows swapped.
// It returns a subquery for the output's rows as they will be, so that no later step has to wait for the copy.
func patchOutput(b *Builder, output plan.Output, when plan.Condition, rows swap) query.Relation {
	t := b.publishTask(output.Name, when)
	rows.Published = b.published(output.Name)
	patched := b.sql.Render("patched", rows)
	if b.Target.Can.PatchInPlace {
		t.inPlace(output, "The touched groups' rows go.", b.sql.Render("delete stale", rows))
		t.inPlace(output, "Their new rows come in.", b.sql.Render("insert all", struct{ Table, From query.Relation }{rows.Published, rows.Fresh}))
	} else {
		t.output(plan.Replace, output, "A copy of "+output.Name+", with the touched groups' new rows in place of their old ones.", patched)
	}
	return b.sql.Define("patched_"+output.Name, "", patched)
}
