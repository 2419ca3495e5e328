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
	"github.com/idunify/idunify/internal/state"
)

// stampedRows is the data of the templates in master/changed_at.
type stampedRows struct {
	ID      string
	Columns []string
	// A row of Fresh keeps the changed_at that it has in Earlier if all the Conditions hold. Unchanged lists those rows.
	Fresh, Earlier, Unchanged query.Relation
	Conditions                []string
	// Stamp is the changed_at of the others.
	Stamp string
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
	name, rows := m.master.Name, newStampedRows(m.Builder, m.master.Name, m.master.ID.Name, attributes)
	if m.Published == nil {
		m.assertEarlierColumns(slices.Concat(rows.Columns, []string{config.ChangedAtColumn, plan.TimeColumn}))
	}
	rows.Fresh = m.scratch(name+"_profiles", "The profiles as they are now.", body)
	return m.stamp(name, rows, attributes)
}

func newStampedRows(b *Builder, master, id string, attributes []pickedAttribute) stampedRows {
	columns := append([]string{id}, each(attributes, func(a pickedAttribute) string { return a.Name })...)
	return stampedRows{ID: id, Columns: columns, Earlier: b.published(master), Stamp: state.Stamp(b.sql.Set)}
}

// otherColumns is the purpose of a step that no script has, since a script needs the published tables to be as it writes them.
const otherColumns = "The published profiles have other columns, or none, so this stands in for their comparison."

// stamp compares a master's fresh rows with the published ones, and selects them with their changed_at.
func (t task) stamp(master string, rows stampedRows, attributes []pickedAttribute) string {
	label := master + "_unchanged"
	switch earlier, isStamped := stampedAttributes(t.Published.columnsOf(master), rows.ID); {
	case t.Published == nil || isStamped && areStoredAlike(attributes, earlier):
		rows.Conditions = each(attributes, t.unchangedInUnknownType)
		rows.Unchanged = t.scratch(label, "Those that are published already, each with its changed_at.", t.sql.Render("unchanged profiles", rows))
		t.lastStep().Needs = []plan.EmptyOutput{{Name: master, Select: t.sql.Render("no stamped rows", rows)}}
	case isStamped:
		rows.Conditions = t.unchanged(attributes, earlier)
		rows.Unchanged = t.scratch(label, otherColumns, t.sql.Render("unchanged profiles", rows))
	default:
		rows.Unchanged = t.scratch(label, otherColumns, t.sql.Render("no unchanged profiles", nil))
	}
	return t.sql.Render("master/changed_at", rows)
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
func (b *Builder) unchanged(attributes []pickedAttribute, earlier []sqltype.Column) []string {
	var conditions []string
	for _, attribute := range attributes {
		fresh := valueIn("fresh", attribute.Name, attribute.Type, attribute.IsArray)
		if column, existed := sqltype.Find(earlier, attribute.Name); existed {
			conditions = append(conditions, b.isSame(fresh, valueIn("earlier", column.Name, column.Type, false)))
		} else {
			conditions = append(conditions, b.sql.Render("value is empty", fresh))
		}
	}
	for _, column := range earlier {
		if !slices.ContainsFunc(attributes, func(a pickedAttribute) bool { return a.Name == column.Name }) {
			conditions = append(conditions, b.sql.Render("value is empty", valueIn("earlier", column.Name, column.Type, false)))
		}
	}
	return conditions
}

// unchangedInUnknownType lets the earlier value be of any plain type, if the fresh one is of one.
func (b *Builder) unchangedInUnknownType(attribute pickedAttribute) string {
	fresh, earlier := valueIn("fresh", attribute.Name, attribute.Type, attribute.IsArray), valueIn("earlier", attribute.Name, attribute.Type, attribute.IsArray)
	if earlier.Type.Kind() == sqltype.Text || earlier.Type.IsExact() {
		earlier.Type = ""
	}
	return b.isSame(fresh, earlier)
}

// isSame compares texts, which values of any two types have, and by which NaN equals NaN. Exact numbers compare as numbers, whatever their scale.
func (b *Builder) isSame(fresh, earlier profileValue) string {
	if fresh.Type.IsExact() && earlier.Type.IsExact() && !fresh.IsArray && !earlier.IsArray {
		return b.sql.Render("are the same", []string{fresh.SQL, earlier.SQL})
	}
	return b.sql.Render("are the same", []string{b.sql.Render("text of value", fresh), b.sql.Render("text of value", earlier)})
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
