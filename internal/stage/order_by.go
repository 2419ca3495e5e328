package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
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
	switch {
	case isTime && config.OrderedByTime(pool) && m.shareTicks(pool):
		return keyexpr.Cell{SQL: cell.SQL, Type: sqltype.Bigint}
	case isTime && (config.OrderedByTime(pool) || order == sqltype.AsTime):
		return m.microsOfRow(s.Table)
	case isTime && slices.ContainsFunc(pool, func(s *config.Source) bool { return s.OrderBy.Name == "" }):
		cell = keyexpr.Cell{SQL: m.sql.Render("seconds", m.reader.TimeOf(s.Table, m.columns[s.Table])), Type: sqltype.Bigint}
	}
	as := func(template string, typ sqltype.Type) keyexpr.Cell {
		return keyexpr.Cell{SQL: m.sql.Render(template, cell), Type: typ}
	}
	switch numberType := m.numberType(pool); {
	case m.columns[s.Table].Columns == nil:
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
	}
	return as("micros of text", sqltype.Bigint)
}

// shareTicks reports whether the times of all the sources are integers of one unit, and so compare as they are.
func (m *masterStage) shareTicks(pool []*config.Source) bool {
	return !slices.ContainsFunc(pool, func(s *config.Source) bool {
		column, _ := m.columns.OrderColumn(s)
		kind := column.Type.Kind()
		return kind != sqltype.Integer && kind != sqltype.Unknown || s.Table.TicksPerSecond != pool[0].Table.TicksPerSecond || m.readsFractions(s.Table)
	})
}

// microsOfRow is a row's time with its fraction of a second.
func (m *masterStage) microsOfRow(table *config.Table) keyexpr.Cell {
	time, template := m.reader.TimeOf(table, m.columns[table]), "micros of ticks"
	switch {
	case m.readsFractions(table):
		return keyexpr.Cell{SQL: keyexpr.InSource(source.MicrosecondsColumn), Type: sqltype.Bigint}
	case time.Type.IsTime():
		template = "micros of time"
	}
	return keyexpr.Cell{SQL: m.sql.Render(template, time), Type: sqltype.Bigint}
}

// readsFractions reports whether a table's candidates come from its files, since its enriched table has only whole seconds.
func (m *masterStage) readsFractions(table *config.Table) bool {
	return m.Sources.Of(table).HasFractions && !m.ArePublished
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
		return sqltype.WideDecimal(scale)
	}
	return sqltype.Bigint
}
