package stage

import (
	"math"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// An id is erased if it was the people's and now leads to nobody. It was theirs if the search gave it to them, if a forgotten value
// was in its group, made it or keeps it, or if all that it later became was theirs. An id that a group has, or that stands for one, is
// never erased, whatever its past. Nor is one that went into a group which was split afterwards, since it may have been the other half's.

// scrubbed is the data of the templates in forgotten/ids.
type scrubbed struct {
	// Values has the key_name and key_text of each forgotten value, and KeyValues those of the id's keys as key_value.
	Values, KeyValues query.Relation
	// Lookup, Changes and Issued are this run's. History is the published changes with this run's.
	Lookup, Changes, Issued, History query.Relation
	Earlier, IssuedBefore            query.Relation
	// Seeds are SELECTs of the ids that were certainly theirs.
	Seeds                  []string
	Leading, Leads, Erased query.Relation

	IDColumn, Salt string
	Keys           []numberedKey
}

// ownIDs has the group_id of each id that the search gave to the erased people. It is "" unless they were found in this id.
func ownIDs(b *Builder, id *config.ID) query.Relation {
	if b.Erasure == nil || b.Erasure.ID != id.Name {
		return ""
	}
	return query.Relation(b.Erasure.OwnIDs)
}

// Scrub takes the ids of erased people out of the tables that remember earlier ids.
func Scrub(b *Builder, ids IDs) {
	id, t := ids.ID, b.idTask(ids.ID, "scrub")
	data := scrubbed{
		Lookup: ids.Whole.Lookup, Changes: ids.Changes, Issued: ids.Issued, IssuedBefore: ids.IssuedBefore, IDColumn: id.Kind(), Salt: id.Salt, Keys: numberedKeys(id),
		Values: b.define("forgotten_values", "", "forgotten values", b.Erasure.Values),
	}
	data.KeyValues = b.define("forgotten_key_values", "", "forgotten key values", data)
	history := []query.Relation{ids.Changes}
	if changes := id.Output(config.Changes); b.mayBePublished(changes) {
		history = append(history, b.published(changes))
	}
	data.History = b.define("history", "", "union", each(history, func(changes query.Relation) string { return b.sql.Render("columns of changes", changes) }))
	data.Leading = b.define("leading", "The ids that lead to somebody.", "leading ids", data)
	data.Seeds = seedsOfErasure(t, ids, data)

	loop := id.Name + " erased ids"
	first := plan.Table{Label: b.label(id.Name + "_erased_loop"), Loop: loop}
	t.add(plan.Step{Kind: plan.Scratch, Purpose: "The ids that were certainly the people's, and now lead to nobody.", SQL: b.complete(b.sql.Render("first erased ids", data)), Table: first})
	data.Leads = t.scratch(id.Name+"_leads", "What each id that leads to nobody last became.", b.sql.Render("last changes", data))
	data.Erased = query.Of(first.At(plan.PreviousPass))
	latest := first.At(plan.LatestPass)
	b.idTask(id, "earlier_ids").add(plan.Step{
		Kind: plan.Loop, Table: latest, SQL: plan.SQL(b.sql.Render("count new erased ids", latest)),
		Repeats: &plan.Repeats{ID: id.Name, Loop: loop, Subject: "the earlier values of " + id.Name, Planned: math.MaxInt, Body: []plan.Step{{
			Kind: plan.Scratch, Purpose: "An id that became theirs alone is theirs too.", Table: latest, SQL: b.complete(b.sql.Render("earlier erased ids", data)),
		}}},
	})

	t, data.Erased = b.idTask(id, "without_erased_ids"), query.Of(latest)
	t.output(plan.Replace, plan.Output{Name: id.Output(config.Changes)}, "All changes but those of erased ids.", b.sql.Render("changes without erased ids", data))
	if id.Stable {
		t.output(plan.Replace, plan.Output{Name: id.Output(config.IssuedIDs)}, "All ids but the erased, and no forgotten keeper.", b.sql.Render("issued without erased ids", data))
	}
	t.add(plan.Step{
		Kind: plan.Question, Purpose: "Which ids are erased, and which others change.", SQL: b.complete(b.sql.Render("outcome of erasure", data)),
		Asks: &plan.Asks{Topic: plan.Erased, ID: id.Name},
	})
}

func seedsOfErasure(t task, ids IDs, data scrubbed) []string {
	id := ids.ID
	seeds := []string{t.sql.Render("ids made from forgotten values", data)}
	if own := ownIDs(t.Builder, id); own != "" {
		seeds = append(seeds, t.sql.Render("all", own))
	}
	if id.Stable {
		seeds = append(seeds, t.sql.Render("ids kept by forgotten values", data))
	}
	if !t.mayBePublished(id.Output(config.Lookup)) {
		return seeds
	}
	data.Earlier = publishedOwners(t.Builder, id, "earlier")
	held := []string{t.sql.Render("ids that held forgotten values", data)}
	for _, table := range id.Tables {
		if rows, canBeRead := publishedRows(t.Builder, table, id); canBeRead && t.Erasure.SpellsAnew {
			held = append(held, idsOfForgottenRows(t, id, rows)...)
		}
	}
	data.Earlier = t.sql.Define("held", "", t.union(id.Name+"_held", held))
	return append(seeds, t.sql.Render("ids without successor", data))
}

// publishedRows is a table's published enriched rows. It reports false if they lack the id, or a column that the config's keys and time need.
func publishedRows(b *Builder, table *config.Table, id *config.ID) (Rows, bool) {
	found := b.Sources.Of(table)
	rows := Rows{Table: table, From: b.published(table.Enriched()), Columns: asStored(b, found)}
	lacks := func(name string) bool {
		now, _ := rows.Columns.Column(name)
		then, exists := sqltype.Find(b.Published.Columns[table.Enriched()], name)
		return !exists || name != id.Name && then.Type.Kind() != now.Type.Kind()
	}
	return rows, !slices.ContainsFunc(append(namedColumns(b, table, found), id.Name), lacks)
}

func idsOfForgottenRows(t task, id *config.ID, rows Rows) []string {
	alias := rows.Table.Alias
	cells, mayHold := findForgotten(t, alias+"_published_forgotten", rows)
	if !mayHold {
		return nil
	}
	return []string{idsOfRows(t.Builder, id, t.define(alias+"_erased", "", "forgotten rows", cells))}
}
