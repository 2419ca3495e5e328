package keyexpr

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
)

// Column is where a table holds a key of an id.
type Column struct {
	// Name is what the SQL calls the column: its key's name, and its own too if the table has that key twice.
	Name      string
	Parts     []Part
	Key       *config.Key
	Filter    *config.Filter
	KeyNumber int
	// Declared is the config's entry.
	Declared config.KeyColumn
	// IsArray says that the one part's cell is an array of texts, each of which gives a key value.
	IsArray bool
	// wantsBlocked makes the column give only the values that are blocked, in place of the others.
	wantsBlocked bool
}

// Part is a cell that a key's text is made from.
type Part struct {
	// Name is what the SQL calls the cell. That of a column's only part is the column's.
	Name  string
	Cell  Cell
	Steps []normalize.Step
	// IsComputed says that the cell is not simply a column of the source.
	IsComputed bool
}

// IsPlain reports whether the column's cells need so little work that it is done for each row, not for each distinct cell.
func (c Column) IsPlain() bool {
	return len(c.Parts) == 1 && len(c.Parts[0].Steps) == 0 && !c.Parts[0].IsComputed && c.Key.Pattern == nil && !c.Key.IgnorePlaceholders
}

// OnlyBlocked is the same column under other names, giving only the values that are blocked.
func (c Column) OnlyBlocked() Column {
	const suffix = "_if_blocked"
	c.Name, c.Parts, c.wantsBlocked = c.Name+suffix, slices.Clone(c.Parts), true
	for i := range c.Parts {
		c.Parts[i].Name += suffix
	}
	return c
}

// Renamed is the same column, with its cells taken from columns that have the parts' names. An array stands there as its elements.
func (c Column) Renamed() Column {
	c.Parts = slices.Clone(c.Parts)
	for i, part := range c.Parts {
		c.Parts[i].Cell.SQL = InSource(part.Name)
	}
	return c
}

// besideKeyColumns are the names that the templates use in the same SELECT as key columns.
var besideKeyColumns = []string{
	"first_seen_at", "last_seen_at", "follower", "leader", "key_value", "neighbour", "source", "combination", "fingerprint",
	"absent_until", "lent_until",
}

// Columns returns a table's key columns for an id, best key first.
func (r Reader) Columns(id *config.ID, table *config.Table, found source.Table) []Column {
	taken, columnsOfKey := map[string]bool{}, map[*config.Key]int{}
	for _, name := range besideKeyColumns {
		taken[name] = true
	}
	for _, own := range table.KeyColumns {
		columnsOfKey[own.Key]++
	}
	var columns []Column
	for _, own := range table.KeyColumns {
		if id.KeyNumber(own.Key) == 0 {
			continue
		}
		name := own.Key.Name
		if columnsOfKey[own.Key] > 1 {
			name += "_in_" + nameOf(own.Parts[0])
		}
		column := Column{Name: query.Unique(name, taken), Key: own.Key, Filter: own.Filter, KeyNumber: id.KeyNumber(own.Key), Declared: own}
		for _, part := range own.Parts {
			read := Part{Name: column.Name, Steps: part.Steps, IsComputed: !part.IsWholeColumn()}
			if own.IsComposite() {
				read.Name = query.Unique(column.Name+"_"+nameOf(part), taken)
			}
			read.Cell, column.IsArray = r.cellOf(table, found, part)
			column.Parts = append(column.Parts, read)
		}
		columns = append(columns, column)
	}
	slices.SortStableFunc(columns, func(a, b Column) int { return a.KeyNumber - b.KeyNumber })
	return columns
}

func nameOf(part config.Part) string {
	if part.Column.Name == "" {
		return "expression"
	}
	return diag.Fold(part.Column.Name)
}
