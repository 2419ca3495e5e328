package publish

import (
	"slices"

	"github.com/idunify/idunify/internal/layout"
)

// byCopying works on any catalog, but the output is missing for as long as its rows take to write.
func (p Publisher) byCopying(move Move) []string {
	return slices.Concat([]string{p.dropOutput(move)}, p.Create(p.copyOf(move)), []string{p.Drop(move.Staged)})
}

// copyOf is the output as a copy of the staged table.
func (p Publisher) copyOf(move Move) layout.NewTable {
	return layout.NewTable{
		Table: p.Schema.Table(move.Name), Select: p.SQL.Render("all", p.Schema.Table(move.Staged)), BucketColumn: move.BucketColumn, Buckets: move.Buckets,
	}
}
