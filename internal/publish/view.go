package publish

import (
	"slices"

	"github.com/idunify/idunify/internal/layout"
)

// byView writes nothing twice, and readers never miss the output, unless it has been a table until now.
func (p Publisher) byView(move Move) []string {
	statements := p.pointView(move.Name, move.Staged)
	if move.Present == Tables {
		statements = slices.Insert(statements, 0, p.Drop(move.Name))
	}
	if move.Kind == View {
		return statements
	}
	copying := p.byCopying(Move{Name: move.Backing(), Staged: move.Staged, BucketColumn: move.BucketColumn, Buckets: move.Buckets})
	return slices.Concat(statements, slices.Insert(copying, len(copying)-1, p.pointView(move.Name, move.Backing())...))
}

func (p Publisher) pointView(view, table string) []string {
	data := layout.NewTable{Table: p.Schema.Table(view), Select: p.SQL.Render("all", p.Schema.Table(table))}
	statements := []string{p.SQL.Render("publish/view", data)}
	if !p.Can.CommentInCreate {
		statements = append(statements, p.SQL.Render("comment on view", data))
	}
	return statements
}
