package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/state"
)

// Touched is the published groups that an incremental run finds again. The others stay as they are.
type Touched struct {
	// Seeds has each key_value that a change has reached.
	Seeds query.Relation
	// IDs has the group_id of each touched group. The empty text stands for the rows without an id.
	IDs query.Relation
	// Previous is the touched groups' published rows. Its lookup has the id, id, id_key_type and id_source_table_ids.
	Previous Mapping
	// Values has the id and id_key_type of each of their values, once.
	Values query.Relation
	// Rows holds copies of some enriched tables' rows that have such an id, less the days that are read again.
	Rows map[*config.Table]query.Relation
	// Reassigned, if set, has the group_id of rows whose id may change though their group's doesn't, since a value is blocked or freed.
	Reassigned query.Relation
}

const incrementalExtraction = "incremental extraction and merge to the previous graph"

// TouchedLinks reads the links of the groups that some changes can reach, from the enriched rows that have their ids and from the fresh rows.
func TouchedLinks(b *Builder, id *config.ID, deltas []Delta, parents []IDs) Links {
	seeds := findSeeds(b.idTask(id, "changed_values"), id, deltas, parents)
	var recounted recount
	var others []string
	if id.Blocks() {
		recounted = recountBlocked(b, id, deltas, seeds)
		others = append(others, b.sql.Render("all", recounted.idsOfFreedRows))
	}
	if id.HasTies() {
		others = append(others, state.TiesQuery(b.sql.Set, b.Schema, id.Name))
	}
	t := b.idTask(id, extractTask)
	links := Links{ID: id, Patches: true, Touched: touchedGroups(t, id, seeds, others...)}
	if !id.Blocks() && !id.HasTies() && parents == nil && !slices.ContainsFunc(id.Tables, func(table *config.Table) bool { return !table.Marked() }) {
		return linksOfMergingGroups(t, links, deltas)
	}
	var rows []Rows
	rows, links.Touched.Rows = rowsOfTouched(t, id, deltas, links.Touched.IDs)
	if id.Blocks() {
		links.Blocked, links.Touched.Reassigned = blockAnew(t, links, rows, recounted)
	}
	// Rows without a mark, and a parent's graph, don't carry this id, so their links are chosen by value.
	within := b.define("touched_values", "", "touched values", struct {
		Seeds, Lookup query.Relation
		KeyValue      keyexpr.Stored
	}{seeds, links.Touched.Previous.Lookup, valueOfLookup(id, id)})
	narrowed := func(name, body string) string {
		return b.sql.Render("links within", struct{ Links, Values query.Relation }{b.sql.Define(name+"_links", "", body), within})
	}
	selects := each(rows, func(rows Rows) string {
		if rows.Table.Marked() {
			return linksOfRows(b, id, rows, links.Blocked)
		}
		return narrowed(rows.Table.Alias, linksOfRows(b, id, rows, links.Blocked))
	})
	for _, parent := range parents {
		selects = append(selects, narrowed(parent.ID.Name, linksOfParent(b, id, parent)))
	}
	links.Read = t.scratch(id.Name+"_links", incrementalExtraction, t.union(id.Name+"_links", selects))
	links.All = links.Read
	return links
}

// rowsOfTouched returns each table's rows as they are now: with a mark, only those of some groups and the fresh ones.
// Where a scratch table costs no write, those that several steps read are copied, so that the enriched table is searched once.
func rowsOfTouched(t task, id *config.ID, deltas []Delta, groups query.Relation) (rows []Rows, copies map[*config.Table]query.Relation) {
	isTouched, copies := hasIDIn(t.Builder, id, groups), map[*config.Table]query.Relation{}
	for _, d := range deltas {
		table := d.Fresh.Table
		if !table.Marked() || !t.Target.Can.MemoryCatalog || !id.Blocks() && !t.Config.HasMasterOf(id, table) {
			rows = append(rows, d.current(t.Builder, isTouched))
			continue
		}
		copies[table] = t.scratch(id.Name+"_rows_of_"+table.Alias, table.Alias+": the touched groups' earlier rows.",
			t.sql.Render("whole rows", someRows{From: d.Earlier, Conditions: []string{d.isKept(t.Builder), isTouched}}))
		rows = append(rows, d.withFresh(t.Builder, d.selectNamed(t.Builder, copies[table])))
	}
	return rows, copies
}

// FreshLinks reads an id's links from fresh rows, and takes the groups that they touch from the published graph.
// That is right only if no row was lost, and the id's groups can't be split by a new row.
func FreshLinks(b *Builder, id *config.ID, deltas []Delta) Links {
	t := b.idTask(id, extractTask)
	selects := each(deltas, func(d Delta) string { return linksOfRows(b, id, d.Fresh, keyexpr.Blocked{}) })
	links := Links{ID: id, Patches: true, AreSettled: true}
	links.Read = t.scratch(id.Name+"_links", incrementalExtraction, t.union(id.Name+"_links", selects))
	links.Touched = touchedGroups(t, id, b.define("read_values", "", "followers", links.Read))
	previous := &links.Touched.Previous
	previous.Graph = t.scratch(id.Name+"_previous_graph", "The touched groups' rows of the graph.", b.sql.Render("all", previous.Graph))
	links.All = b.define("all_links", "", "union", []string{
		b.sql.Render("all", links.Read), linksOfGraph(b, id, id, previous.Graph, "The touched groups, as links."),
	})
	return links
}

// linksOfMergingGroups is for an id whose groups only a lost row can split, and whose tables all have a mark.
// It reads rows only for the groups that may have lost one, and takes the other touched groups from the published graph.
func linksOfMergingGroups(t task, links Links, deltas []Delta) Links {
	id := links.ID
	var selects []string
	for _, d := range deltas {
		selects = append(selects, each(d.gone(t.Builder), func(gone query.Relation) string { return idsOfRows(t.Builder, id, gone) })...)
	}
	shaken := t.scratch(id.Name+"_shaken_ids", "The groups that may have lost a row.", t.sql.Render("distinct ids", t.sql.Define("of_gone_rows", "", t.union(id.Name+"_shaken", selects))))
	selects = each(deltas, func(d Delta) string {
		return linksOfRows(t.Builder, id, d.current(t.Builder, hasIDIn(t.Builder, id, shaken)), keyexpr.Blocked{})
	})
	links.Read = t.scratch(id.Name+"_links", incrementalExtraction, t.union(id.Name+"_links", selects))
	previous := &links.Touched.Previous
	previous.Graph = t.scratch(id.Name+"_previous_graph", "The touched groups' rows of the graph.", t.sql.Render("all", previous.Graph))
	shakenValues := t.define("shaken_values", "", "previous lookup", struct {
		Lookup, IDs query.Relation
		IDColumn    string
	}{previous.Lookup, shaken, id.Kind()})
	whole := t.define("unshaken", "", "graph of other groups", struct{ Graph, Shaken query.Relation }{previous.Graph, shakenValues})
	links.All = t.define("all_links", "", "union", []string{
		t.sql.Render("all", links.Read), linksOfGraph(t.Builder, id, id, whole, "The touched groups that have lost no row, as links."),
	})
	return links
}

func valueOfLookup(lookupID, id *config.ID) keyexpr.Stored {
	return keyexpr.Renumbered("id_key_type", "id", lookupID, id)
}

// findSeeds lists the values of the rows that came or went, of the parents' touched groups, and of the pins.
func findSeeds(t task, id *config.ID, deltas []Delta, parents []IDs) query.Relation {
	type stored struct {
		From     query.Relation
		KeyValue keyexpr.Stored
	}
	selects := each(deltas, func(d Delta) string {
		keyed := keyValuesOf(t.Builder, id, d.changed(t.Builder), keyexpr.Blocked{})
		return t.sql.Render("values of rows", struct {
			Values query.Relation
			All    string
		}{keyed.From, keyed.asArray(t.Builder, anyColumn)})
	})
	for _, parent := range parents {
		for _, lookup := range []query.Relation{parent.Touched.Previous.Lookup, parent.Found.Lookup} {
			selects = append(selects, t.sql.Render("stored values", stored{lookup, valueOfLookup(parent.ID, id)}))
		}
	}
	if id.Pins != nil {
		selects = append(selects, t.sql.Render("values of pins", speltPins(t.Builder, id)))
	}
	values := t.sql.Define("reached", "", t.union(id.Name+"_reached", selects))
	if id.Stable && hasSteps(id) {
		values = t.define("with_normalized", "A stable id whose keeper is gone may pass to the keeper as its key's steps leave it.", "with normalized values", struct {
			Values query.Relation
			Keys   []keyWithSteps
		}{t.define("reached_texts", "", "texts of values", values), keysWithSteps(t.Builder, id, "written")})
	}
	return t.scratch(id.Name+"_changed_values", "The key values that a change has reached.", t.sql.Render("distinct values", values))
}

func hasSteps(id *config.ID) bool {
	return slices.ContainsFunc(id.Keys, func(key *config.Key) bool { return len(key.Normalize) > 0 })
}

// touchedGroups are those that hold a seed, and those whose group_id one of the further SELECTs gives.
func touchedGroups(t task, id *config.ID, seeds query.Relation, others ...string) Touched {
	data := struct {
		Seeds, Lookup, Graph, IDs, Previous, Values query.Relation
		IDColumn                                    string
	}{Seeds: seeds, Lookup: t.published(id.Output(config.Lookup)), Graph: t.published(id.Output(config.Graph)), IDColumn: id.Kind()}
	reached := t.define("reached_ids", "", "union", append([]string{t.sql.Render("ids of seeds", data)}, others...))
	data.IDs = t.scratch(id.Name+"_touched_ids", "The published groups that are found again. The others stay as they are.", t.sql.Render("distinct ids", reached))
	data.Previous = t.scratch(id.Name+"_previous_lookup", "The touched groups' values.", t.sql.Render("previous lookup", data))
	data.Values = data.Previous
	if id.DoNotMerge {
		data.Values = t.scratch(id.Name+"_previous_values", "Each of them once, though it may be in several groups.", t.sql.Render("distinct values of lookup", data.Previous))
	}
	previous := Mapping{Graph: t.define("previous_graph", "", "previous graph", data), Lookup: data.Previous}
	return Touched{Seeds: seeds, IDs: data.IDs, Previous: previous, Values: data.Values}
}

// Ties lists the groups that a pin or a do_not_merge_key has shaped, for the state. Every incremental run finds them all again,
// so it need not know which depends on which.
func Ties(b *Builder, groups Groups, ids IDs) {
	id, t := ids.ID, b.idTask(ids.ID, "ties")
	data := struct {
		Lookup, Links, Moves, Values query.Relation
		KeyValue                     keyexpr.Stored
		IDColumn                     string
	}{Lookup: ids.Found.Lookup, Links: groups.Links.All, Moves: groups.Pinned.Moves, KeyValue: valueOfLookup(id, id), IDColumn: id.Kind()}
	var selects []string
	if id.DoNotMerge {
		data.Values = b.define("ids_of_values", "", "ids of values", data)
		selects = append(selects, b.sql.Render("values between groups", data))
	}
	if id.Pins != nil {
		selects = append(selects, b.sql.Render("followers", data.Moves))
	}
	data.Values = b.define("tied_values", "", "union", selects)
	t.scratch(id.Name+"_ties", "The groups that depend on each other, or on a pin.", b.sql.Render("ids that hold values", data))
	if b.Incremental {
		t.lastStep().StandIn = plan.SQL(state.TiesQuery(b.sql.Set, b.Schema, id.Name))
	}
	b.Plan.Measures.Ties = append(b.Plan.Measures.Ties, plan.OfID{ID: id.Name, Table: t.lastStep().Table})
}
