package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// RecordOfForgotten lets the later stages read who is forgotten. A run that revises the record builds it anew first.
func RecordOfForgotten(b *Builder) {
	if !b.Forgotten.Exists() {
		return
	}
	t, stored := b.task(plan.PrepareTask, plan.Condition{}), query.Relation(b.Schema.Table(layout.ForgottenTable))
	record := stored
	if b.From != "" {
		record = query.Relation(b.From)
	}
	if b.Forgotten.Has(forgotten.OfFormat2) && b.Published != nil {
		record = settleFormat2(t, record)
	}
	if b.Lifted != nil {
		record = lift(t, record, forgotten.Forgotten, inLists(t, "lifted", "The values whose later rows count again.", "listed hashes", b.Lifted))
	}
	if b.Erasure != nil {
		record = addEntries(t, record)
	}
	if record != stored {
		record = t.output(plan.Replace, plan.Output{Name: layout.ForgottenTable, StaysTable: true}, "Everyone who is forgotten.", b.sql.Render("entries by hash", record))
	}
	b.Plan.Measures.Forgotten = plan.SQL(b.sql.Render("count", record))
	b.hashes, b.salt = b.define("forgotten_hashes", "", "hashes of record", record), b.define("salted", "", "salt of record", record)
}

// settleFormat2 lifts an entry if its value is in a published graph. Format 2 let all later rows count, so that person has come back.
func settleFormat2(t task, record query.Relation) query.Relation {
	salt := t.define("salted", "", "salt of record", record)
	return lift(t, record, forgotten.OfFormat2, each(t.Graphs, func(graph forgotten.Graph) string {
		return t.sql.Render("hashes of graph", struct {
			forgotten.Graph
			Salt query.Relation
		}{graph, salt})
	}))
}

// lift makes the entries of one kind lifted if some SELECTs give their hash, and else forgotten.
func lift(t task, record query.Relation, kind forgotten.Kind, selects []string) query.Relation {
	data := struct {
		Record, Hashes query.Relation
		Kind           forgotten.Kind
	}{Record: record, Kind: kind}
	if len(selects) > 0 {
		data.Hashes = t.sql.Define("lifted_hashes", "", t.union("lifted_hashes", selects))
	}
	return t.define("lifted", "", "lifted entries", data)
}

func addEntries(t task, record query.Relation) query.Relation {
	steps := map[string]string{}
	for _, class := range t.Erasure.Classes {
		steps[class.Key] = class.Steps
	}
	if len(steps) == 0 {
		return record
	}
	selects := []string{t.sql.Render("new entries", struct {
		*forgotten.Erasure
		Steps map[string]string
	}{t.Erasure, steps})}
	if t.Forgotten.Entries > 0 {
		selects = append(selects, t.sql.Render("all", record))
	}
	return t.define("entries", "", "union", selects)
}

// inLists writes literal rows into as many tables as they need, and returns a SELECT of each.
func inLists[T any](t task, label, purpose, template string, rows []T) []string {
	const rowsInStatement = 2000
	var selects []string
	for chunk := range slices.Chunk(rows, rowsInStatement) {
		selects = append(selects, t.sql.Render("all", t.scratch(label, purpose, t.sql.Render(template, chunk))))
	}
	return selects
}
