// Package source holds what is known of the source tables' columns, and checks a config against it.
package source

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/sqltype"
)

// Table is where a source is, and what it holds.
type Table struct {
	Catalog, Schema, Name string
	Columns               []sqltype.Column // nil if unknown
	// ExpressionTypes holds the type of each key's expression, by its SQL.
	ExpressionTypes map[string]sqltype.Type
	// HasFractions says that the table is a view of files whose times have fractions of a second.
	// Its time column has whole ticks, and it has a further column, MicrosecondsColumn, that is not among Columns.
	HasFractions bool
}

// MicrosecondsColumn holds a row's time as a bigint of microseconds since 1970.
const MicrosecondsColumn = "idunify_microseconds"

// IsViewOfFiles reports whether the table is DuckDB's view of some source files.
func (t Table) IsViewOfFiles() bool { return t.Catalog == layout.MemoryCatalog }

// SQL is the table's name in SQL.
func (t Table) SQL() string { return dialect.Identifier(t.Catalog, t.Schema, t.Name) }

// Column returns a column. If the columns are unknown it is assumed to exist, with an unknown type.
func (t Table) Column(name string) (sqltype.Column, bool) {
	if t.Columns == nil {
		return sqltype.Column{Name: name}, name != ""
	}
	return sqltype.Find(t.Columns, name)
}

// Digest changes when the columns do. The "column digests" template computes the same in SQL.
func (t Table) Digest() string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = strings.ToLower(column.Name) + " " + column.Type.Lower()
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(columns, ","))))
}

// Tables holds the sources that were looked up. The nil Tables knows nothing.
type Tables map[*config.Table]Table

// Of returns a source as it was found, or else as the config names it.
func (ts Tables) Of(table *config.Table) Table {
	if found, ok := ts[table]; ok {
		return found
	}
	return Table{Catalog: table.Catalog, Schema: table.Database, Name: table.Name}
}

// OrderColumn returns the column that a source is ordered by, and whether that is the table's time column.
// The column has no name if the table has no time.
func (ts Tables) OrderColumn(s *config.Source) (column sqltype.Column, isTime bool) {
	name := s.OrderBy.Name
	if name == "" {
		name = s.Table.Time.Name
	}
	column, _ = ts.Of(s.Table).Column(name)
	return column, s.OrderBy.Name == "" || s.Table.Time.Is(name)
}

// OrderDigest changes when the data changes how a file's order_by column compares, which can reorder any of a master's groups,
// or the type that an aggregated column holds.
func (ts Tables) OrderDigest(master *config.Master) string {
	comparesByContent := func(s *config.Source) bool {
		column, _ := ts.OrderColumn(s)
		return column.TextOrder != ""
	}
	digest := []byte("=")
	for _, attribute := range master.Attributes {
		for _, s := range attribute.Sources {
			if column, _ := ts.Of(s.Table).Column(s.Column.Name); attribute.Aggregate.ReadsNumbers() {
				digest = fmt.Append(digest, column.Holds, ";")
			}
		}
		for _, pool := range attribute.Pools() {
			if slices.ContainsFunc(pool, comparesByContent) {
				digest = fmt.Append(digest, ts.PoolOrder(pool), " ")
			}
		}
	}
	return string(digest)
}

// PoolOrder says how the sources of one priority compare, or returns "" if they can't.
// A time column goes with other times, and if it is an integer with numbers too.
func (ts Tables) PoolOrder(pool []*config.Source) sqltype.Order {
	var orders []sqltype.Order
	timed, allText := false, true
	for _, s := range pool {
		column, isTime := ts.OrderColumn(s)
		order := column.Order()
		switch {
		case column.Name == "" || order == sqltype.AsAny:
			continue
		case isTime && !column.Type.IsTime():
			timed = true
		case !slices.Contains(orders, order):
			orders = append(orders, order)
		}
		allText = allText && column.Type.Kind() == sqltype.Text && !isTime
	}
	switch {
	case allText && len(orders) != 1:
		return sqltype.AsText
	case len(orders) == 0:
		return sqltype.AsNumber
	case len(orders) > 1 || timed && orders[0] == sqltype.AsText:
		return ""
	}
	return orders[0]
}
