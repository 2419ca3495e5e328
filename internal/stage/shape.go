package stage

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
)

// bitsInColumn leaves a bigint's sign bit alone.
const bitsInColumn = 62

// bitSet is a bigint column with a bit for each table id from First to Last: the tables in which something was seen.
type bitSet struct {
	Column      string
	First, Last int
	Tables      []int
	// HoldsAll says that the id needs no further such column.
	HoldsAll bool
}

// Of is the column's value for something that was seen in one table.
func (s bitSet) Of(table int) int64 {
	if table < s.First || table > s.Last {
		return 0
	}
	return 1 << (table - s.First)
}

func bitSets(id *config.ID) []bitSet {
	var sets []bitSet
	for _, table := range id.AllTables {
		if len(sets) == 0 || table.Number > sets[len(sets)-1].Last {
			first := (table.Number-1)/bitsInColumn*bitsInColumn + 1
			last := first + bitsInColumn - 1
			sets = append(sets, bitSet{Column: fmt.Sprintf("seen_in_tables_%d_to_%d", first, last), First: first, Last: last})
		}
		set := &sets[len(sets)-1]
		set.Tables = append(set.Tables, table.Number)
	}
	if len(sets) == 1 {
		sets[0].Column, sets[0].HoldsAll = "seen_in_tables", true
	}
	return sets
}

func bitColumns(id *config.ID) []string {
	return each(bitSets(id), func(set bitSet) string { return set.Column })
}

// numberedKey is a key as one id has it.
type numberedKey struct {
	Number int
	Name   string
	Mask   config.Mask
	// CountColumn counts a group's values of the key.
	CountColumn string
}

func numberedKeys(id *config.ID) []numberedKey {
	keys := make([]numberedKey, len(id.Keys))
	for i, key := range id.Keys {
		keys[i] = numberedKey{i + 1, key.Name, id.Masks[i], key.Name + "_count"}
	}
	return keys
}

// contactKeys are those that hold emails or phones.
func contactKeys(id *config.ID) []numberedKey {
	return slices.DeleteFunc(numberedKeys(id), func(key numberedKey) bool { return !id.Keys[key.Number-1].IsContact() })
}

// shapeColumns are the columns of a group that the stats count it by.
func shapeColumns(id *config.ID) []string {
	return append(bitColumns(id), each(numberedKeys(id), func(key numberedKey) string { return key.CountColumn })...)
}

// numberedName is a row of a legend.
type numberedName struct {
	Number int
	Name   string
}

func numberedTables(id *config.ID) []numberedName {
	return each(id.AllTables, func(table *config.Table) numberedName { return numberedName{table.Number, table.Alias} })
}
