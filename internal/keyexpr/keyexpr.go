// Package keyexpr writes the SQL that turns a source row's cells into an id's key values.
// Extraction, enrichment and explain all read rows through it, so they can't disagree.
package keyexpr

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/templates"
)

// Cell is an expression with its type. Without SQL it stands for a column that is not there.
type Cell struct {
	SQL            string
	Type           sqltype.Type
	TicksPerSecond int64
}

// CellOf is a column of the row that is called "source".
func CellOf(column sqltype.Column) Cell {
	return Cell{SQL: "source." + dialect.Name(column.Name), Type: column.Type}
}

// TimeOf is the time of the row that is called "source".
func TimeOf(table *config.Table, found source.Table) Cell {
	column, ok := found.Column(table.Time.Name)
	if !ok {
		return Cell{}
	}
	cell := CellOf(column)
	cell.TicksPerSecond = table.TicksPerSecond
	return cell
}

// Of is another expression of the same type, or nothing if the cell is nothing.
func (c Cell) Of(sql string) Cell {
	if c.SQL != "" {
		c.SQL = sql
	}
	return c
}

// Reader writes expressions over the row that is called "source", and collects the joins that they need.
type Reader struct {
	SQL templates.Set
	// ListTable returns the table that holds a filter's invalid texts, or "" to have them written out.
	ListTable func(filter *config.Filter) string
	Joins     []string
}

// Conditions are what a text must meet to pass a filter.
func (r *Reader) Conditions(text string, filter *config.Filter) []string {
	var conditions []string
	subject := struct {
		*config.Filter
		Text  string
		Texts []string
	}{filter, text, filter.InvalidTexts}
	if table := r.ListTable(filter); table != "" {
		conditions = append(conditions, r.exclude(table, text))
	} else if len(filter.InvalidTexts) > 0 {
		conditions = append(conditions, r.SQL.Render("not listed", subject))
	}
	if filter.Pattern != nil {
		conditions = append(conditions, r.SQL.Render("matches", subject))
	}
	return conditions
}

// exclude is a join rather than NOT IN, so that the condition may stand in another join's ON.
func (r *Reader) exclude(table, value string) string {
	join := struct{ Table, Alias, Value string }{table, fmt.Sprint("list_", len(r.Joins)+1), value}
	r.Joins = append(r.Joins, r.SQL.Render("exclusion join", join))
	return r.SQL.Render("not excluded", join)
}

// Normalized is a cell's text after the key's normalize steps.
func (r *Reader) Normalized(cell Cell, key *config.Key) string {
	text := r.SQL.Render("text", cell)
	for _, step := range key.Normalize {
		text = r.SQL.Render("normalize "+string(step), text)
	}
	return text
}

// Value is a column's key value, which is NULL if the cell is not valid.
type Value struct {
	SQL    string
	Column string
	Key    *config.Key
	Number int
}

// Values reads a table's key values for an id, best key first. Blocked is the relation of the blocked values, or "".
func (r *Reader) Values(id *config.ID, table *config.Table, found source.Table, blocked string) []Value {
	var values []Value
	for _, keyColumn := range table.KeyColumns {
		key := keyColumn.Key
		if id.KeyNumber(key) == 0 {
			continue
		}
		column, _ := found.Column(keyColumn.Name)
		value := struct {
			Text       string
			Number     int
			Conditions []string
		}{Text: r.Normalized(CellOf(column), key), Number: id.KeyNumber(key)}
		value.Conditions = r.Conditions(value.Text, &key.Filter)
		if blocked != "" && key.MaxLinks > 0 {
			value.Conditions = append(value.Conditions, r.exclude(blocked, r.SQL.Render("prefixed", value)))
		}
		values = append(values, Value{r.SQL.Render("valid key value", value), column.Name, key, value.Number})
	}
	slices.SortStableFunc(values, func(a, b Value) int { return a.Number - b.Number })
	return values
}

// Leader is the row's key value of smallest rank.
func (r *Reader) Leader(values []Value) string {
	var byKey [][]string
	for i, value := range values {
		if i == 0 || value.Number != values[i-1].Number {
			byKey = append(byKey, nil)
		}
		byKey[len(byKey)-1] = append(byKey[len(byKey)-1], value.SQL)
	}
	return r.SQL.Render("leader", byKey)
}

// Stored is the data of the "key value" template, which makes a key value from two published columns.
type Stored struct {
	Number, Text string
	Keys         []Renumbering
}

// Renumbering maps a stored key number, or a quoted key name, to a key number.
type Renumbering struct {
	From string
	To   int
}

// Renumbered reads columns that one id numbered as key values of another. Keys that the other lacks give NULL.
func Renumbered(number, text string, from, to *config.ID) Stored {
	stored := Stored{Number: number, Text: text}
	for i, key := range from.Keys {
		if to.KeyNumber(key) > 0 {
			stored.Keys = append(stored.Keys, Renumbering{fmt.Sprint(i + 1), to.KeyNumber(key)})
		}
	}
	return stored
}

// Blocked is the relation that Values takes, read from an id's _blocked_keys table.
func Blocked(sql templates.Set, id *config.ID, table string) string {
	return sql.Render("blocked values", struct {
		KeyValue Stored
		Table    string
	}{Renumbered("id_key_type", "id", id, id), table})
}

// Owners is the data of the plan/owners template: each key value with its id.
type Owners struct {
	KeyValue Stored
	Lookup   string
	Graph    string // set if a value may belong to several groups
	KeyList  string // set if the tables may number the keys differently
	Only     []int  // the key numbers that are needed, or all
}

// PublishedOwners reads tables that may come from another config or from the vendor, so keys are matched by name.
// The graph is needed only if a value may belong to several groups.
func PublishedOwners(target dialect.Target, id *config.ID, lookup, graph, keyList string) Owners {
	owners := Owners{KeyValue: Stored{Number: "lower(key_name)", Text: "id"}, Lookup: lookup, Graph: graph, KeyList: keyList}
	for i, key := range id.Keys {
		owners.KeyValue.Keys = append(owners.KeyValue.Keys, Renumbering{target.Literal(key.Name), i + 1})
	}
	return owners
}
