package stage

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

// sortColumn is a column of an attribute's candidates that orders some of its sources; the others leave it NULL.
// Priority is compared first, so those NULLs never decide, and priorities that are ordered alike can share a column.
type sortColumn struct {
	name     string
	typ      sqltype.Type // "" if it is not known
	descends bool
	sources  []*config.Source
	cells    []string // one for each of sources
}

// of is a source's expression for the column.
func (c sortColumn) of(sql *query.Scope, s *config.Source) string {
	i := slices.Index(c.sources, s)
	switch {
	case i >= 0:
		return c.cells[i]
	case c.typ == "":
		return "NULL"
	}
	return sql.Render("cast", keyexpr.Cell{SQL: "NULL", Type: c.typ})
}

func (m *masterStage) sortColumns(attribute *config.Attribute) []sortColumn {
	var columns []sortColumn
	taken := map[string]bool{}
	for _, pool := range attribute.Pools() {
		own, isOrdered := m.sortColumnOf(pool)
		if !isOrdered {
			continue
		}
		i := slices.IndexFunc(columns, func(c sortColumn) bool { return c.typ != "" && c.typ == own.typ && c.descends == own.descends })
		if i < 0 {
			own.name = query.Unique(own.name, taken)
			columns = append(columns, own)
			continue
		}
		columns[i].sources, columns[i].cells = append(columns[i].sources, own.sources...), append(columns[i].cells, own.cells...)
	}
	return columns
}

// sortColumnOf orders the sources of one priority. It reports false if none of them has anything to be ordered by.
func (m *masterStage) sortColumnOf(pool []*config.Source) (sortColumn, bool) {
	own := sortColumn{name: "by_time", descends: !pool[0].First}
	for _, s := range pool {
		column, isTime := m.columns.OrderColumn(s)
		if column.Name == "" || column.TextOrder == sqltype.AsAny {
			continue
		}
		if !isTime {
			own.name = "by_" + plainPart(column.Name)
		}
		cell := m.sortCell(pool, s)
		own.typ, own.sources, own.cells = cell.Type, append(own.sources, s), append(own.cells, cell.SQL)
	}
	return own, own.sources != nil
}

// plainPart is as much of a source column's name as any table's column may hold.
func plainPart(name string) string {
	plain := []byte(diag.Fold(name))
	plain = slices.DeleteFunc(plain, func(c byte) bool { return c != '_' && (c < 'a' || c > 'z') && (c < '0' || c > '9') })
	const longest = 60
	return string(plain[:min(len(plain), longest)])
}

// sortCell is what one source is ordered by, in a type that all sources of its pool share.
func (m *masterStage) sortCell(pool []*config.Source, s *config.Source) keyexpr.Cell {
	column, isTime := m.columns.OrderColumn(s)
	cell, order := keyexpr.CellOf(column), m.columns.PoolOrder(pool)
	bySeconds := slices.ContainsFunc(pool, func(s *config.Source) bool { return s.OrderBy.Name == "" })
	if isTime && (bySeconds || order == sqltype.AsTime && !column.Type.IsTime()) {
		cell = keyexpr.Cell{SQL: m.sql.Render("seconds", keyexpr.TimeOf(s.Table, m.columns[s.Table])), Type: sqltype.Bigint}
	}
	as := func(template string, typ sqltype.Type) keyexpr.Cell {
		return keyexpr.Cell{SQL: m.sql.Render(template, cell), Type: typ}
	}
	switch isKnown, numberType := m.columns[s.Table].Columns != nil, m.numberType(pool); {
	case !isKnown && config.OrderedByTime(pool):
		return keyexpr.Cell{SQL: cell.SQL, Type: sqltype.Bigint}
	case !isKnown:
		return keyexpr.Cell{SQL: cell.SQL}
	case order == sqltype.AsNumber && cell.Type.Lower() == numberType.Lower():
		return keyexpr.Cell{SQL: cell.SQL, Type: numberType}
	case order == sqltype.AsNumber:
		cell.Type = numberType
		return as("cast", numberType)
	case order == sqltype.AsText:
		return as("text", sqltype.Varchar)
	case cell.Type.IsTime():
		return as("micros of time", sqltype.Bigint)
	case isTime:
		return as("micros of seconds", sqltype.Bigint)
	}
	return as("micros of text", sqltype.Bigint)
}

// numberType is a type that holds the numbers of all the pool's order_by columns.
func (m *masterStage) numberType(pool []*config.Source) sqltype.Type {
	scale, isDecimal := 0, false
	for _, s := range pool {
		column, _ := m.columns.OrderColumn(s)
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
