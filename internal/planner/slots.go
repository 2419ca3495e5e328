package planner

import (
	"fmt"
	"slices"
)

// slot is a column of the candidates, for a value or for what it is ordered by.
// Sources of one family share a slot, and leave the others NULL. Priority is compared first, so NULLs never decide.
type slot struct {
	Name, SQL string
	Direction string // "" for a value
	family    string
}

func (s slot) shares(other slot) bool {
	return s.family == other.family && s.Direction == other.Direction
}

// slotLayout is the slots of one query.
type slotLayout []slot

func newSlotLayout(candidates []candidate) slotLayout {
	var layout slotLayout
	for _, c := range candidates {
		for _, s := range []slot{c.value, c.order} {
			if s.family == "" || slices.ContainsFunc(layout, s.shares) {
				continue
			}
			if s.Name = fmt.Sprint("order_", len(layout)+1); s.Direction == "" {
				s.Name = fmt.Sprint("value_", len(layout)+1)
			}
			layout = append(layout, s)
		}
	}
	return layout
}

func (l slotLayout) valueColumn(c candidate) string {
	if i := slices.IndexFunc(l, c.value.shares); i >= 0 {
		return l[i].Name
	}
	return "value_text"
}

func (l slotLayout) orders() []slot {
	return slices.DeleteFunc(slices.Clone(l), func(s slot) bool { return s.Direction == "" })
}

// usedBy leaves out the slots that would hold only NULLs of no type, which a table can't store.
func (l slotLayout) usedBy(candidates []candidate) slotLayout {
	return slices.DeleteFunc(slices.Clone(l), func(s slot) bool {
		return !slices.ContainsFunc(candidates, func(c candidate) bool { return s.shares(c.value) || s.shares(c.order) })
	})
}

// fill gives each slot a candidate's expression for it.
func (l slotLayout) fill(c candidate) []slot { return l.filledFrom([]slot{c.value, c.order}) }

// from reads each slot from a table that has some of them.
func (l slotLayout) from(stored slotLayout) []slot {
	columns := slices.Clone(stored)
	for i := range columns {
		columns[i].SQL = columns[i].Name
	}
	return l.filledFrom(columns)
}

func (l slotLayout) filledFrom(given []slot) []slot {
	filled := slices.Clone(l)
	for i, s := range filled {
		filled[i].SQL = "NULL"
		if j := slices.IndexFunc(given, s.shares); j >= 0 {
			filled[i].SQL = given[j].SQL
		}
	}
	return filled
}
