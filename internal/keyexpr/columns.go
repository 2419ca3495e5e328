package keyexpr

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
)

// Column is a source column that holds a key of an id.
type Column struct {
	// Name is what the SQL calls the column: its key's name, and its own too if the table has that key twice.
	Name      string
	Cell      Cell
	Key       *config.Key
	KeyNumber int
}

// IsPlain reports whether the column's cells need so little work that it is done for each row, not for each distinct cell.
func (c Column) IsPlain() bool { return len(c.Key.Normalize) == 0 && c.Key.Pattern == nil }

// besideKeyColumns are the names that the templates use in the same SELECT as key columns.
var besideKeyColumns = []string{"first_seen_at", "last_seen_at", "follower", "leader", "key_value", "neighbour", "source"}

// Columns returns a table's key columns for an id, best key first.
func Columns(id *config.ID, table *config.Table, found source.Table) []Column {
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
			name += "_in_" + diag.Fold(own.Name)
		}
		column, _ := found.Column(own.Name)
		columns = append(columns, Column{query.Unique(name, taken), CellOf(column), own.Key, id.KeyNumber(own.Key)})
	}
	slices.SortStableFunc(columns, func(a, b Column) int { return a.KeyNumber - b.KeyNumber })
	return columns
}
