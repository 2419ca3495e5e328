package publish

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
)

// byAppending inserts the staged rows. Outside a transaction that may be repeated, so it checks the output's row count first.
func (p Publisher) byAppending(move Move) []string {
	insert := p.SQL.Render("publish/append", struct {
		Name, Published, Staged, Commit string
		Columns                         []string
		MayRepeat, AsMerge              bool
	}{
		move.Name, p.Schema.Table(move.Name), p.Schema.Table(move.Staged), p.Schema.Table(layout.CommitTable), move.Columns,
		!p.Can.Transactions, p.Can.Merge && move.Columns != nil && len(move.Columns) <= dialect.WidestMerge,
	})
	return []string{insert, p.Drop(move.Staged)}
}

// WithRowsAdded selects what an Append would leave, so that a Replace can stand in for it.
func (p Publisher) WithRowsAdded(move Move) string { return p.ofBoth("with rows added", move) }

// WithOneCopyLess undoes one of the times that an Append has run.
func (p Publisher) WithOneCopyLess(move Move) string { return p.ofBoth("with one copy less", move) }

func (p Publisher) ofBoth(template string, move Move) string {
	return p.SQL.Render(template, struct{ Published, Staged string }{p.Schema.Table(move.Name), p.Schema.Table(move.Staged)})
}
