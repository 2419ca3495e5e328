package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// RecordOfForgotten lets the later stages read who is forgotten. A run that erases people adds them to the record first.
func RecordOfForgotten(b *Builder) {
	record := query.Relation(b.Schema.Table(layout.ForgottenTable))
	if b.Erasure != nil {
		t := b.task(plan.PrepareTask, plan.Condition{})
		selects := inLists(t, "new_entries", "Entries for the record of erased people.", b.Erasure.Entries, func(entries []forgotten.Entry) string {
			return b.sql.Render("new entries", forgotten.Erasure{Salt: b.Erasure.Salt, Entries: entries})
		})
		if b.Forgotten.Entries > int64(len(b.Erasure.Entries)) {
			selects = append(selects, b.sql.Render("all", record))
		}
		if selects != nil {
			record = t.output(plan.Replace, plan.Output{Name: layout.ForgottenTable, StaysTable: true}, "Everyone who is forgotten.", t.union("forgotten", selects))
		}
	}
	if b.Forgotten.Exists() {
		b.Plan.Measures.Forgotten = plan.SQL(b.sql.Render("count", record))
		b.hashes, b.salt = b.define("forgotten_hashes", "", "hashes of record", record), b.define("salted", "", "salt of record", record)
	}
}

// inLists writes literal rows into as many tables as they need, and returns a SELECT of each.
func inLists[T any](t task, label, purpose string, rows []T, render func([]T) string) []string {
	const rowsInStatement = 1000
	var selects []string
	for chunk := range slices.Chunk(rows, rowsInStatement) {
		selects = append(selects, t.sql.Render("all", t.scratch(label, purpose, render(chunk))))
	}
	return selects
}

// formerIDs is a relation of former_id and goes_with: the values of an id that an erasure may take out.
func formerIDs(t task, id *config.ID) query.Relation {
	selects := inLists(t, id.Name+"_former_ids", "Ids of the people who are erased.", t.Erasure.IDs[id.Name], func(ids []forgotten.FormerID) string {
		return t.sql.Render("former ids", ids)
	})
	if selects == nil {
		return t.define("former_ids", "", "former ids", nil)
	}
	return t.sql.Define("former_ids", "", t.union(id.Name+"_former_ids", selects))
}

// withoutFormerIDs keeps a stable id of an erased person from passing to anyone else.
func withoutFormerIDs(b *Builder, name string, rows query.Relation, column string, former query.Relation) query.Relation {
	return b.define(name, "", "without former ids", struct {
		From, Former query.Relation
		Column       string
	}{rows, former, column})
}

// Scrub takes the ids of erased people out of the tables that remember earlier ids.
func Scrub(b *Builder, ids IDs) {
	id, t := ids.ID, b.idTask(ids.ID, "scrub")
	data := struct {
		Former, Lookup, Changes, Published, Issued, Erased query.Relation
		IDColumn                                           string
	}{Former: ids.Former, Lookup: ids.Whole.Lookup, Changes: ids.Changes, Published: b.published(id.Output(config.Changes)), Issued: ids.Issued, IDColumn: id.Kind()}
	data.Erased = t.scratch(id.Name+"_erased_ids", "The ids that go with the people.", b.sql.Render("erased ids", data))
	t.output(plan.Replace, plan.Output{Name: id.Output(config.Changes)}, "All changes but those of erased ids.", b.sql.Render("changes without erased ids", data))
	if id.Stable {
		t.output(plan.Replace, plan.Output{Name: id.Output(config.IssuedIDs)}, "All ids but the erased.", b.sql.Render("issued without erased ids", data))
	}
	t.add(plan.Step{
		Kind: plan.Question, Purpose: "Which ids are erased, and which others change.", SQL: b.complete(b.sql.Render("outcome of erasure", data)),
		Asks: &plan.Asks{Topic: plan.Erased, ID: id.Name},
	})
}
