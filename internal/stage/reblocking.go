package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// recount is what became of the blocked values that a change has reached. A blocked value's rows have many ids, so they are found by value.
type recount struct {
	// reached and stillBlocked have the columns of the _blocked_keys table.
	reached, stillBlocked query.Relation
	// idsOfFreedRows has the group_id of each earlier row that holds a value which is blocked no more.
	idsOfFreedRows query.Relation
}

func recountBlocked(b *Builder, id *config.ID, deltas []Delta, seeds query.Relation) recount {
	published := b.published(id.Output(config.BlockedKeys))
	t := b.idTask(id, "changed_values")
	var r recount
	r.reached = t.scratch(id.Name+"_reached_blocked", "The blocked values that a change has reached.", b.sql.Render("reached blocked values", struct {
		Blocked, Seeds query.Relation
		KeyValue       keyexpr.Stored
	}{published, seeds, valueOfLookup(id, id)}))
	reaches := t.askIfAny(plan.Fact{Kind: plan.ReachesBlocked, ID: id.Name}, "Whether any blocked value must be counted again.", r.reached)

	t = b.task(id.Name+".recount", plan.If(reaches))
	rows := each(deltas, func(d Delta) Rows { return holdingBlocked(b, id, d.current(b), r.reached, (*config.Key).IsLimited) })
	r.stillBlocked = t.scratch(id.Name+"_still_blocked", "Those of them that stay blocked.",
		blockedValues(t, id, rows, b.define("counted", "", "stored values", struct {
			From     query.Relation
			KeyValue keyexpr.Stored
		}{r.reached, valueOfLookup(id, id)})))
	t.lastStep().StandIn = plan.SQL(b.sql.Render("none", r.reached))
	freed := b.define("freed", "", "other blocked values", struct{ Blocked, Except query.Relation }{r.reached, r.stillBlocked})
	frees := t.askIfAny(plan.Fact{Kind: plan.FreesBlocked, ID: id.Name}, "Whether any is blocked no more.", freed)

	selects := []string{b.sql.Render("no ids", nil)}
	for _, d := range deltas {
		if slices.ContainsFunc(d.Fresh.Table.KeyColumns, func(column config.KeyColumn) bool { return column.Key.IsLimited() && id.KeyNumber(column.Key) > 0 }) {
			selects = append(selects, idsOfRows(b, id, holdingBlocked(b, id, d.over(d.Earlier), freed, (*config.Key).IsLimited).From))
		}
	}
	t = b.task(id.Name+".freed_rows", plan.If(frees))
	ids := b.sql.Define("ids_of_rows", "", t.union(id.Name+"_freed_rows", selects[min(1, len(selects)-1):]))
	r.idsOfFreedRows = t.scratch(id.Name+"_freed_rows", "The ids of the rows that hold such a value.", b.sql.Render("distinct ids", ids))
	t.lastStep().StandIn = plan.SQL(selects[0])
	return r
}

// askIfAny settles a fact by whether a relation has rows.
func (t task) askIfAny(fact plan.Fact, purpose string, rows query.Relation) plan.Fact {
	t.add(plan.Step{Kind: plan.Question, Purpose: purpose, SQL: t.complete(t.sql.Render("has rows", rows)), Asks: &plan.Asks{Topic: plan.YesOrNo, Settles: []plan.Fact{fact}}})
	return fact
}

// holdingBlocked narrows rows to those that hold a value of some keys that is in a table of blocked values. Rows without such a key stay as they are.
func holdingBlocked(b *Builder, id *config.ID, rows Rows, blocked query.Relation, isWanted func(*config.Key) bool) Rows {
	var columns []keyexpr.Column
	for _, column := range b.reader.Columns(id, rows.Table, rows.Columns) {
		if isWanted(column.Key) {
			columns = append(columns, column.OnlyBlocked())
		}
	}
	if columns == nil {
		return rows
	}
	best := leaderOfRow(b, rows, id, columns, keyexpr.Blocked{Applies: true, Table: blocked}, map[string]bool{})
	rows.From = b.define(rows.Table.Alias+"_with_blocked", "", "rows with blocked values", struct {
		joinedID
		Rows Rows
	}{best, rows})
	return rows
}

// blockAnew returns all blocked values, given the touched groups' rows, and the Reassigned of those groups.
func blockAnew(t task, links Links, rows []Rows, r recount) (keyexpr.Blocked, query.Relation) {
	id := links.ID
	data := struct {
		Seeds, Blocked, Except, Lookup, Newly, Freed query.Relation
		KeyValue                                     keyexpr.Stored
		IDColumn                                     string
	}{
		Seeds: links.Touched.Seeds, Blocked: t.published(id.Output(config.BlockedKeys)), Except: r.reached, Lookup: links.Touched.Previous.Lookup,
		Freed: r.idsOfFreedRows, KeyValue: valueOfLookup(id, id), IDColumn: id.Kind(),
	}
	data.Newly = t.scratch(id.Name+"_newly_blocked", "The values that have come to share rows with more values than their key's max_links allows.",
		blockedValues(t, id, rows, t.define("counted", "", "seeds that were free", data)))
	all := t.sql.Render("union", []string{t.sql.Render("other blocked values", data), t.sql.Render("all", r.stillBlocked), t.sql.Render("all", data.Newly)})
	return blockedTable(t, id, "All blocked values.", all), t.define("reassigned", "", "ids of reassigned rows", data)
}
