package publish

import "github.com/idunify/idunify/internal/layout"

// byAppending inserts the staged rows. Outside a transaction that may be repeated, so it checks the output's row count first.
func (p Publisher) byAppending(move Move) []string {
	insert := p.SQL.Render("publish/append", struct {
		Name, Published, Staged, Commit string
		Columns                         []string
		MayRepeat                       bool
	}{move.Name, p.Schema.Table(move.Name), p.Schema.Table(move.Staged), p.Schema.Table(layout.CommitTable), move.Columns, !p.Can.Transactions})
	return []string{insert, p.Drop(move.Staged)}
}
