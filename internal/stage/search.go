package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// Search is whom `forget` is asked to erase.
type Search struct {
	ID        *config.ID
	Spellings []Spelling
}

// Spelling is one thing that a request may mean. Of a request's spellings, the first that is in the graph counts.
type Spelling struct {
	Request, Place int
	// KeyValue is "" if Text is a value of the id.
	KeyValue, Text string
}

// People are the tables in which a search leaves what it has found.
type People struct {
	// Named has each request's verdict; see templates/forget/named.sql.
	Named plan.Table
	// Members has the group_id and key_value of each value of their groups.
	Members plan.Table
	// Values has the group_id, key_name, key_text, kind and absent_until of each of their values; see templates/forget/values.sql.
	Values plan.Table
	// IDs has the group_id of each of their ids.
	IDs plan.Table
	// Pins, if set, has each pin's key_value and person.
	Pins *plan.Table
}

// searched is the data of the templates in forget/.
type searched struct {
	Requests, Named, Members, Uses query.Relation
	// Values has key_value, group_id and last_seen_at for each value in each of its groups, and Owners the first two for each value once.
	Values, Owners query.Relation
	// These may be "". Blocked has key_value and lent_to, and Earlier the published key_value and group_id.
	Blocked, Issued, Earlier, History, Pins query.Relation
	Changes                                 query.Relation
	Keys                                    []numberedKey
	Clock                                   plan.Parameter
}

// FindPeople finds the people of a search in the groups that this run has built.
func FindPeople(b *Builder, search Search, ids IDs) People {
	id, t := ids.ID, b.idTask(ids.ID, "find_people")
	keyValue := valueOfLookup(id, id)
	data := searched{Issued: ids.Issued, Changes: ids.Changes, Pins: ids.Pins, Owners: owners(b, ids, ids.Whole, nil), Keys: numberedKeys(id), Clock: clock}
	data.Values = b.define("values_now", "", "values with last times", lookupRows{Lookup: ids.Whole.Lookup, IDColumn: id.Kind(), KeyValue: keyValue})
	if id.Blocks() {
		data.Blocked = b.define("blocked", "", "blocked with loans", struct {
			Table    query.Relation
			KeyValue keyexpr.Stored
			Lends    bool
		}{ids.Blocked.Table, keyValue, id.Lends()})
	}
	if slices.ContainsFunc(search.Spellings, func(s Spelling) bool { return s.KeyValue == "" }) && b.mayBePublished(id.Output(config.Lookup)) {
		data.Earlier = publishedOwners(b, id, "earlier")
		if b.mayBePublished(id.Output(config.Changes)) {
			data.History = b.published(id.Output(config.Changes))
		}
	}
	data.Requests = t.scratch("requests", "What each request may mean.", t.union("requests", inLists(t, "spellings", "Some of the requests.", "spellings", search.Spellings)))
	data.Named = t.scratch("named", "Whom each request names.", b.sql.Render("forget/named", data))
	data.Members = t.scratch("members", "The values of their groups.", b.sql.Render("forget/members", data))
	if id.Blocks() || id.HasTies() {
		data.Uses = usesOfValues(t, ids, data)
	}
	people := People{Named: data.Named.Table(), Members: data.Members.Table()}
	people.Values = t.scratch("values", "What becomes of each of their values.", b.sql.Render("forget/values", data)).Table()
	people.IDs = t.scratch("own_ids", "Their ids, with those that stand for them.", b.sql.Render("own ids", data)).Table()
	b.Plan.Measures = plan.Measures{Results: []plan.Table{people.Named, people.Members, people.Values, people.IDs}}
	if ids.Pins != "" {
		people.Pins = new(ids.Pins.Table())
		b.Plan.Measures.Results = append(b.Plan.Measures.Results, *people.Pins)
	}
	return people
}

// usesOfValues says in whose rows the people's values and the blocked ones stand. Without limits and ties, a value is only in its own group's rows.
func usesOfValues(t task, ids IDs, data searched) query.Relation {
	id := ids.ID
	selects := each(id.Tables, func(table *config.Table) string {
		rows := AllRows(t.Builder, table)
		free := t.reader.Columns(id, table, rows.Columns)
		var blocked []keyexpr.Column
		for _, column := range free {
			if column.Key.IsLimited() {
				blocked = append(blocked, column.OnlyBlocked())
			}
		}
		keyed := keyValuesOfColumns(t.Builder, rows, slices.Concat(free, blocked), ids.Blocked)
		one := struct {
			Values, Members      query.Relation
			Leader, All, Blocked string
		}{Values: keyed.From, Members: data.Members, Leader: keyedRows{Columns: free}.leader(t.Builder), All: keyed.asArray(t.Builder, anyColumn)}
		if blocked != nil {
			one.Blocked = keyedRows{Columns: blocked}.asArray(t.Builder, anyColumn)
		}
		return t.sql.Render("values of rows with leaders", one)
	})
	data.Uses = t.sql.Define("in_rows", "", t.union("in_rows", selects))
	return t.scratch("uses", "Each of their values and each blocked one, with the leaders of its rows.", t.sql.Render("forget/uses", data))
}
