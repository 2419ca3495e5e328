package publish

import (
	"slices"

	"github.com/idunify/idunify/internal/plan"
)

// History is a history whose published columns are known, and this run's rows for it.
type History struct {
	Output           plan.Output
	PublishedColumns []string
	Rows             string
	// ReplacesRowsAt is a clock, in SQL, whose published rows are left out. It is "" to keep them all.
	ReplacesRowsAt string
}

// WholeHistory selects a history's earlier rows and its new ones, so that it can be published by replacing it.
// A column that only one side has is NULL on the other.
func (p Publisher) WholeHistory(history History) string {
	type column struct {
		Name                string
		InPublished, InRows bool
	}
	var columns []column
	for _, own := range history.Output.Columns {
		columns = append(columns, column{own.Name, slices.Contains(history.PublishedColumns, own.Name), true})
	}
	for _, name := range history.PublishedColumns {
		if name != plan.TimeColumn && !slices.ContainsFunc(columns, func(c column) bool { return c.Name == name }) {
			columns = append(columns, column{name, true, false})
		}
	}
	return p.SQL.Render("publish/history", struct {
		History
		Columns   []column
		Published string
	}{history, append(columns, column{plan.TimeColumn, true, true}), p.Schema.Table(history.Output.Name)})
}
