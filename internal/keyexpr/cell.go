// Package keyexpr writes the SQL that turns a source row's cells into an id's key values.
// Extraction, enrichment and explain all read rows through it, so they can't disagree.
package keyexpr

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// Cell is an expression with its type. The zero Cell stands for a column that is not there.
type Cell struct {
	SQL            string
	Type           sqltype.Type
	TicksPerSecond int64 // of an integer time
}

const microsPerSecond = 1_000_000

// MicrosPerTick is the length of an integer time's unit.
func (c Cell) MicrosPerTick() int64 { return microsPerSecond / c.TicksPerSecond }

// Exists reports whether there is such a column.
func (c Cell) Exists() bool { return c.SQL != "" }

// With is another expression of the same type. A cell that doesn't exist stays so.
func (c Cell) With(sql string) Cell {
	if c.Exists() {
		c.SQL = sql
	}
	return c
}

// InSource names a column of the row that is called "source".
func InSource(column string) string { return dialect.Identifier("source", column) }

// CellOf is a column of the row that is called "source".
func CellOf(column sqltype.Column) Cell { return Cell{SQL: InSource(column.Name), Type: column.Type} }

// TimeOf is the time of the row that is called "source".
func (r Reader) TimeOf(table *config.Table, found source.Table) Cell {
	column, exists := found.Column(table.Time.Name)
	if !exists {
		return Cell{}
	}
	cell := CellOf(column)
	cell.TicksPerSecond = table.TicksPerSecond
	if column.Type.Kind() == sqltype.Text {
		return r.WrittenTime(table, cell.SQL)
	}
	return cell
}

// WrittenTime reads a text as a number in the table's time unit, or as ISO 8601.
func (r Reader) WrittenTime(table *config.Table, text string) Cell {
	micros := r.SQL.Render("micros of written time", Cell{SQL: text, TicksPerSecond: table.TicksPerSecond})
	return Cell{SQL: micros, Type: sqltype.Bigint, TicksPerSecond: microsPerSecond}
}

// Aliased is an entry of a SELECT list.
type Aliased struct{ SQL, Name string }

// Renames reports whether the entry needs an AS to have its name.
func (a Aliased) Renames() bool { return a.SQL != InSource(a.Name) }
