package planner

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/sqltype"
)

// candidate is one source of an attribute's values, and the data of plan/candidates.
type candidate struct {
	ID, From, Text            string
	Attribute, Pool, Position int
	Joins, Conditions         []string
	Slots                     []slot

	value, order slot // a slot without a family is not needed
	stages       int
}

func (c candidate) size() (stages, text int) {
	const ownText = 1000
	text = ownText + len(c.From)
	for _, sql := range slices.Concat(c.Joins, c.Conditions) {
		text += len(sql)
	}
	return c.stages + 2*len(c.Joins), text
}

func (m *masterPlan) candidates(attribute *config.Attribute, number int) []candidate {
	if attribute.SourceID != nil {
		return []candidate{m.otherIDs(attribute, number)}
	}
	var all []candidate
	valueFamily := m.valueFamily(attribute, number)
	for i, pool := range attribute.Pools() {
		orders := m.orders(pool, fmt.Sprint(number, " ", i))
		for j, s := range pool {
			column, _ := m.enriched[s.Table].Column(s.Column.Name)
			cell, reader, rows := keyexpr.CellOf(column), m.p.reader(), m.p.enriched[s.Table]
			c := candidate{
				ID: "source." + dialect.Name(m.ID.Name), From: rows.sql, Text: m.p.sql.Render("text", cell),
				Attribute: number, Pool: i + 1, Position: j + 1,
				value: slot{family: valueFamily, SQL: cell.SQL}, order: orders[j], stages: rows.stages,
			}
			c.Conditions = append([]string{m.p.sql.Render("is set", cell.SQL)}, reader.Conditions(c.Text, &attribute.Filter)...)
			if rows.staleIDs {
				join := m.p.sql.Render("current id join", m.id.enrichedID(reader, s.Table, m.enriched[s.Table], !m.patched))
				c.ID, reader.Joins = "ids.group_id", append(reader.Joins, join)
			} else if m.patched {
				c.Conditions = append(c.Conditions, m.p.sql.Render("is among", struct{ ID, Groups string }{c.ID, m.id.Groups}))
				c.stages += 3
			} else {
				c.Conditions = append(c.Conditions, m.p.sql.Render("is set", c.ID))
			}
			c.Joins = reader.Joins
			all = append(all, c)
		}
	}
	return all
}

func (m *masterPlan) otherIDs(attribute *config.Attribute, number int) candidate {
	other := m.p.ids[attribute.SourceID]
	values := func(d *idPlan) string {
		owners := keyexpr.Owners{KeyValue: keyexpr.Renumbered("id_key_type", "id", d.ID, m.ID), Lookup: d.WholeLookup}
		if owners.KeyValue.Keys == nil {
			// The two ids have no key in common, and no key has the number 0.
			owners.KeyValue.Keys = []keyexpr.Renumbering{{From: "0"}}
		}
		return m.p.sql.Render("plan/owners", owners)
	}
	reader := m.p.reader()
	c := candidate{
		ID: "source.group_id", Text: "source.other_id", Attribute: number, Pool: 1, Position: 1, stages: 6,
		From: m.p.sql.Render("shared groups", struct{ Own, Other string }{values(m.id), values(other)}),
	}
	c.Conditions = append([]string{m.p.sql.Render("is set", c.Text)}, reader.Conditions(c.Text, &attribute.Filter)...)
	c.Joins = reader.Joins
	return c
}

// valueFamily is the sources' shared type, or "" if the attribute is their text. Unknown types share with no other.
func (m *masterPlan) valueFamily(attribute *config.Attribute, number int) string {
	var shared sqltype.Type
	for i, s := range attribute.Sources {
		column, _ := m.enriched[s.Table].Column(s.Column.Name)
		if i > 0 && column.Type != shared || column.Type.Lower() == "varchar" {
			return ""
		}
		shared = column.Type
	}
	if shared == "" {
		return fmt.Sprint(number)
	}
	return string(shared)
}

// orders returns what each source of one priority is ordered by, all of one type.
func (m *masterPlan) orders(pool []*config.Source, poolName string) []slot {
	order, numberType := m.enriched.PoolOrder(pool), m.numberType(pool)
	bySeconds := slices.ContainsFunc(pool, func(s *config.Source) bool { return s.OrderBy.Name == "" })
	unknown := m.enriched[pool[0].Table].Columns == nil
	slots := make([]slot, len(pool))
	for i, s := range pool {
		column, isTime := m.enriched.OrderColumn(s)
		if column.Name == "" || column.TextOrder == sqltype.AsAny {
			continue
		}
		cell, family := keyexpr.CellOf(column), string(sqltype.Bigint)
		if isTime && (bySeconds || order == sqltype.AsTime && !column.Type.IsTime()) {
			cell = keyexpr.Cell{SQL: m.p.sql.Render("seconds", keyexpr.TimeOf(s.Table, m.enriched[s.Table])), Type: sqltype.Bigint}
		}
		switch {
		case unknown && !allByTime(pool):
			family = poolName
		case unknown, order == sqltype.AsNumber && cell.Type.Lower() == numberType.Lower():
			family = string(numberType)
		case order == sqltype.AsNumber:
			cell.Type, family = numberType, string(numberType)
			cell.SQL = m.p.sql.Render("order as number", cell)
		case order == sqltype.AsText:
			cell.SQL, family = m.p.sql.Render("text", cell), string(sqltype.Varchar)
		case cell.Type.IsTime():
			cell.SQL = m.p.sql.Render("order as time", cell)
		case isTime:
			cell.SQL = m.p.sql.Render("order seconds as time", cell)
		default:
			cell.SQL = m.p.sql.Render("order text as time", cell)
		}
		slots[i] = slot{SQL: cell.SQL, Direction: "DESC", family: family}
		if s.First {
			slots[i].Direction = "ASC"
		}
	}
	return slots
}

func allByTime(pool []*config.Source) bool {
	return !slices.ContainsFunc(pool, func(s *config.Source) bool { return s.OrderBy.Name != "" && !s.Table.Time.Is(s.OrderBy.Name) })
}

// numberType is a type that holds the numbers of all the pool's order_by columns.
func (m *masterPlan) numberType(pool []*config.Source) sqltype.Type {
	scale, isDecimal := 0, false
	for _, s := range pool {
		column, _ := m.enriched.OrderColumn(s)
		switch kind := column.Type.Kind(); {
		case kind == sqltype.Float || column.TextOrder == sqltype.AsNumber && column.HasFraction:
			return sqltype.Double
		case kind == sqltype.Decimal || column.TextOrder == sqltype.AsNumber || slices.Contains([]string{"ubigint", "hugeint"}, column.Type.Lower()):
			digits, _ := column.Type.Digits()
			scale, isDecimal = max(scale, digits), true
		}
	}
	if isDecimal {
		return sqltype.Type(fmt.Sprintf("DECIMAL(38, %d)", scale))
	}
	return sqltype.Bigint
}
