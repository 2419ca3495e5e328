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
	const purpose = "The values that share rows with more values than their key's max_links allows."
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
		Neighbours     query.Relation
		Limits, Counts []limit
		Clock          plan.Parameter
	}{Clock: clock}
	data.Neighbours = t.sql.Define("neighbours", "Each value of a key that has max_links, with the values that share a row with it.",
		t.union(id.Name+"_neighbours", selects))
	data.Limits, data.Counts = limitsOf(id)
	body := t.sql.Render("links/blocked_keys", data)
	if id.Lends() {
		return keyexpr.Blocked{Applies: true, Table: t.scratch(id.Name+"_blocked", purpose, body)}
	}
	return keyexpr.Blocked{Applies: true, Table: t.rebuild(plan.Output{Name: id.Output(config.BlockedKeys)}, purpose, body)}
}

// Lend gives each blocked value of a key that lends the id of whoever used it last. It returns the id's table of blocked values.
func Lend(b *Builder, ids IDs) keyexpr.Blocked {
	id, t := ids.ID, b.idTask(ids.ID, "lend")
	var selects []string
	for _, table := range id.Tables {
		rows := AllRows(b, table)
		columns := b.reader.Columns(id, table, rows.Columns)
		lendable := lendableColumns(columns)
		if lendable == nil || lendable[len(lendable)-1].KeyNumber == columns[0].KeyNumber {
			continue // no row has a better key
		}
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
