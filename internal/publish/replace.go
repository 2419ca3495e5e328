package publish

import "github.com/idunify/idunify/internal/layout"

// byReplacing writes the rows a second time, and readers never miss the output.
func (p Publisher) byReplacing(move Move) []string {
	table := layout.NewTable{
		Table: p.Schema.Table(move.Name), Select: p.SQL.Render("all", p.Schema.Table(move.Staged)), BucketColumn: move.BucketColumn, Buckets: move.Buckets,
	}
	return []string{p.SQL.Render("publish/replace", table), p.Drop(move.Staged)}
}
