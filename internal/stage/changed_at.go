package stage

import (
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// stampedRows is the data of the templates in master/changed_at.
type stampedRows struct {
	ID      string
	Columns []string
	// A row of Fresh keeps the changed_at that it has in Earlier if all the Conditions hold. Unchanged lists those rows.
	Fresh, Earlier, Unchanged query.Relation
	Conditions                []string
}

// profileValue is an attribute of the row that is called "fresh" or "earlier".
type profileValue struct {
	SQL string
	// Type is the value's, or its elements'.
	Type    sqltype.Type
	IsArray bool
}

func valueIn(row, column string, typ sqltype.Type, isArray bool) profileValue {
	if shape, parts := typ.Parts(); shape == sqltype.Array && !isArray {
		typ, isArray = parts[0].Type, true
	}
	return profileValue{dialect.Identifier(row, column), typ, isArray}
}

// withChangedAt adds changed_at to the rows that a SELECT gives.
func (m *masterStage) withChangedAt(body string, attributes []pickedAttribute) string {
	name, id := m.master.Name, m.master.ID.Name
	rows := stampedRows{ID: id, Columns: append([]string{id}, each(attributes, func(a pickedAttribute) string { return a.Name })...), Earlier: m.published(name)}
	if m.Earlier == nil {
		m.assertEarlierColumns(slices.Concat(rows.Columns, []string{config.ChangedAtColumn, plan.TimeColumn}))
	}
	rows.Fresh = m.scratch(name+"_profiles", "The profiles as they are now.", body)

	const standsIn = "The published profiles have other columns, or none, so this stands in for their comparison."
	switch earlier, isStamped := stampedAttributes(m.Earlier[name], id); {
	case m.Earlier == nil || isStamped && areStoredAlike(attributes, earlier):
		rows.Conditions = each(attributes, m.unchangedInUnknownType)
		rows.Unchanged = m.scratch(name+"_unchanged", "Those that are published already, each with its changed_at.", m.sql.Render("unchanged profiles", rows))
		m.lastStep().Needs = []plan.EmptyOutput{{Name: name, Select: m.sql.Render("no stamped rows", rows)}}
	case isStamped:
		rows.Conditions = m.unchanged(attributes, earlier)
		rows.Unchanged = m.scratch(name+"_unchanged", standsIn, m.sql.Render("unchanged profiles", rows))
	default:
		rows.Unchanged = m.scratch(name+"_unchanged", standsIn, m.sql.Render("no unchanged profiles", nil))
	}
	return m.sql.Render("master/changed_at", rows)
}

// areStoredAlike reports whether a published master has just these attributes, in types that spell their values the same.
func areStoredAlike(attributes []pickedAttribute, columns []sqltype.Column) bool {
	return len(attributes) == len(columns) && !slices.ContainsFunc(attributes, func(attribute pickedAttribute) bool {
		column, exists := sqltype.Find(columns, attribute.Name)
		fresh, earlier := valueIn("fresh", attribute.Name, attribute.Type, attribute.IsArray), valueIn("earlier", attribute.Name, column.Type, false)
		return !exists || fresh.IsArray != earlier.IsArray || !spellAlike(fresh.Type, earlier.Type)
	})
}

func spellAlike(one, other sqltype.Type) bool {
	if one.IsExact() && other.IsExact() {
		scale, _ := one.Digits()
		otherScale, _ := other.Digits()
		return scale == otherScale
	}
	return one.Kind() == sqltype.Text && other.Kind() == sqltype.Text || one.Lower() == other.Lower()
}

// stampedAttributes returns a published master's attributes. It reports false if the table is missing, is of another id, or has no changed_at.
func stampedAttributes(columns []sqltype.Column, id string) ([]sqltype.Column, bool) {
	last := len(columns) - 2
	if last < 1 || columns[0].Name != id || columns[last].Name != config.ChangedAtColumn || columns[last].Type.Lower() != sqltype.Bigint.Lower() {
		return nil, false
	}
	return columns[1:last], true
}

// unchanged is a condition for each attribute that a row has or had. One that was added or removed is unchanged where it is empty.
func (m *masterStage) unchanged(attributes []pickedAttribute, earlier []sqltype.Column) []string {
	var conditions []string
	for _, attribute := range attributes {
		fresh := valueIn("fresh", attribute.Name, attribute.Type, attribute.IsArray)
		if column, existed := sqltype.Find(earlier, attribute.Name); existed {
			conditions = append(conditions, m.isSame(fresh, valueIn("earlier", column.Name, column.Type, false)))
		} else {
			conditions = append(conditions, m.sql.Render("value is empty", fresh))
		}
	}
	for _, column := range earlier {
		if !slices.ContainsFunc(attributes, func(a pickedAttribute) bool { return a.Name == column.Name }) {
			conditions = append(conditions, m.sql.Render("value is empty", valueIn("earlier", column.Name, column.Type, false)))
		}
	}
	return conditions
}

// unchangedInUnknownType lets the earlier value be of any plain type, if the fresh one is of one.
func (m *masterStage) unchangedInUnknownType(attribute pickedAttribute) string {
	fresh, earlier := valueIn("fresh", attribute.Name, attribute.Type, attribute.IsArray), valueIn("earlier", attribute.Name, attribute.Type, attribute.IsArray)
	if earlier.Type.Kind() == sqltype.Text || earlier.Type.IsExact() {
		earlier.Type = ""
	}
	return m.isSame(fresh, earlier)
}

// isSame compares texts, which values of any two types have, and by which NaN equals NaN. Exact numbers compare as numbers, whatever their scale.
func (m *masterStage) isSame(fresh, earlier profileValue) string {
	if fresh.Type.IsExact() && earlier.Type.IsExact() && !fresh.IsArray && !earlier.IsArray {
		return m.sql.Render("are the same", []string{fresh.SQL, earlier.SQL})
	}
	return m.sql.Render("are the same", []string{m.sql.Render("text of value", fresh), m.sql.Render("text of value", earlier)})
}

// assertEarlierColumns stops SQL that was written without a look at the published master, if that has other columns.
func (m *masterStage) assertEarlierColumns(wanted []string) {
	table := m.master.Name
	if m.ReadsCopies {
		table = layout.Data(layout.ScriptRunID, table)
	}
	columns := m.define("earlier_columns", "", "catalog/columns", struct {
		Catalog, Schema string
		Tables          []string
	}{m.Schema.Catalog, strings.ToLower(m.Schema.Name), []string{table}})
	m.assert("changed_at needs the earlier "+m.master.Name+" to have the same columns.", m.sql.Render("problem: other master columns", struct {
		Columns query.Relation
		Table   string
		Wanted  []string
	}{columns, table, wanted}))
}
