package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// limit is one of a key's max_links, as an id has it.
type limit struct {
	KeyNumber, Most int
	// CountColumn counts the neighbours of the key OfKey, which is 0 for all keys.
	CountColumn string
	OfKey       int
}

// limitsOf leaves out the limits on keys that the id lacks.
func limitsOf(id *config.ID) (limits, counts []limit) {
	for i, key := range id.Keys {
		for _, own := range key.Limits {
			one := limit{KeyNumber: i + 1, Most: own.Most, CountColumn: "links"}
			if own.Of != nil {
				one.CountColumn, one.OfKey = own.Of.Name+"_links", id.KeyNumber(own.Of)
			}
			if own.Of == nil || one.OfKey > 0 {
				limits = append(limits, one)
			}
			if one.OfKey > 0 && !slices.ContainsFunc(counts, func(count limit) bool { return count.OfKey == one.OfKey }) {
				counts = append(counts, one)
			}
		}
	}
	return limits, counts
}

// block finds the values that pass their key's max_links, before anything is blocked.
func block(t task, id *config.ID, tables []Rows) keyexpr.Blocked {
	return blockedTable(t, id, "The values that share rows with more values than their key's max_links allows.", blockedValues(t, id, tables, ""))
}

// blockedTable is an output, unless the loans have yet to be added to it.
func blockedTable(t task, id *config.ID, purpose, body string) keyexpr.Blocked {
	if id.Lends() {
		return keyexpr.Blocked{Applies: true, Table: t.scratch(id.Name+"_blocked", purpose, body)}
	}
	return keyexpr.Blocked{Applies: true, Table: t.rebuild(plan.Output{Name: id.Output(config.BlockedKeys)}, purpose, body)}
}

// blockedValues selects the values that have too many neighbours in some rows. If among is set, only its key values are counted.
func blockedValues(t task, id *config.ID, tables []Rows, among query.Relation) string {
	var selects []string
	for _, rows := range tables {
		keyed := keyValuesOf(t.Builder, id, rows, keyexpr.Blocked{})
		isLimited := func(column keyexpr.Column) bool { return column.Key.IsLimited() }
		if slices.ContainsFunc(keyed.Columns, isLimited) && !keyed.hasOneValue() {
			selects = append(selects, t.sql.Render("neighbours", struct {
				Values       query.Relation
				Limited, All string
			}{keyed.From, keyed.asArray(t.Builder, isLimited), keyed.asArray(t.Builder, anyColumn)}))
		}
	}
	if selects == nil {
		selects = []string{t.sql.Render("no neighbours", nil)}
	}
	data := struct {
		Neighbours, Among query.Relation
		Limits, Counts    []limit
		Clock             plan.Parameter
	}{Among: among, Clock: clock}
	data.Neighbours = t.sql.Define("neighbours", "Each value of a key that has max_links, with the values that share a row with it.",
		t.union(id.Name+"_neighbours", selects))
	data.Limits, data.Counts = limitsOf(id)
	return t.sql.Render("links/blocked_keys", data)
}

// Lend gives each blocked value of a key that lends the id of whoever used it last. It returns the id's table of blocked values.
// Without deltas it reads the sources.
func Lend(b *Builder, ids IDs, deltas []Delta) keyexpr.Blocked {
	id, t := ids.ID, b.idTask(ids.ID, "lend")
	var selects []string
	for i, table := range id.Tables {
		rows := AllRows(b, table)
		if deltas != nil {
			rows = deltas[i].current(b)
		}
		columns := b.reader.Columns(id, table, rows.Columns)
		lendable := lendableColumns(columns)
		if lendable == nil || lendable[len(lendable)-1].KeyNumber == columns[0].KeyNumber {
			continue // no row has a better key
		}
		rows = holdingBlocked(b, id, rows, ids.Blocked.Table, func(key *config.Key) bool { return key.Lends })
		keyed := keyValuesOfColumns(b, rows, slices.Concat(columns, lendable), ids.Blocked)
		selects = append(selects, b.sql.Render("uses of blocked values", struct {
			Values          query.Relation
			Leader, Blocked string
		}{keyed.From, keyedRows{Columns: columns}.leader(b), keyedRows{Columns: lendable}.asArray(b, anyColumn)}))
	}
	if selects == nil {
		selects = []string{b.sql.Render("no uses", nil)}
	}
	uses := b.sql.Define("uses", "Each blocked value, with the leader and the time of the rows that hold it.", t.union(id.Name+"_uses", selects))
	table := t.rebuild(plan.Output{Name: id.Output(config.BlockedKeys)}, "The blocked values, each with the id that it is lent to.",
		b.sql.Render("ids/loans", struct{ Uses, Owners, Blocked query.Relation }{uses, owners(b, ids, ids.Whole, nil), ids.Blocked.Table}))
	return keyexpr.Blocked{Applies: true, Table: table}
}

// loans is the data of the templates that compare the published loans with this run's.
type loans struct{ Before, After, Changed, Groups, Touched query.Relation }

func loansOf(b *Builder, ids IDs) loans {
	return loans{Before: b.published(ids.ID.Output(config.BlockedKeys)), After: ids.Blocked.Table, Groups: ids.Groups, Touched: ids.Touched.IDs}
}

// lendableColumns reads the columns of keys that lend a second time, for the values that are blocked.
func lendableColumns(columns []keyexpr.Column) []keyexpr.Column {
	var lendable []keyexpr.Column
	for _, column := range columns {
		if column.Key.Lends {
			lendable = append(lendable, column.OnlyBlocked())
		}
	}
	return lendable
}
