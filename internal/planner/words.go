package planner

import (
	"fmt"

	"github.com/idunify/idunify/internal/config"
)

// wordBits leaves a bigint's sign bit alone.
const wordBits = 62

// word is one bigint column of a set of tables, with a bit for each table id from First to Last.
type word struct {
	Column      string
	First, Last int
	Tables      []int
	Alone       bool
}

// Bit is the word's value for a set that holds one table.
func (w word) Bit(table int) int64 {
	if table < w.First || table > w.Last {
		return 0
	}
	return 1 << (table - w.First)
}

func words(tables []*config.Table) []word {
	var all []word
	for _, table := range tables {
		if len(all) == 0 || table.Number > all[len(all)-1].Last {
			first := (table.Number-1)/wordBits*wordBits + 1
			all = append(all, word{Column: fmt.Sprint("tables_", len(all)+1), First: first, Last: first + wordBits - 1})
		}
		last := &all[len(all)-1]
		last.Tables = append(last.Tables, table.Number)
	}
	all[0].Alone = len(all) == 1
	return all
}
