package layout

import (
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/templates"
)

// Move puts one staged table into place, or drops a published one.
type Move struct {
	Kind         Kind // Replace, Append or Drop
	Name, Staged string
	BucketColumn string
	Buckets      int
}

// Row records the move in the state, so that another run can finish it.
func (m Move) Row() Row {
	return Row{Kind: m.Kind, Name: m.Name, Amount: int64(m.Buckets), Detail: strings.TrimSpace(m.Staged + " " + m.BucketColumn)}
}

// MoveOf reads a move from its row.
func MoveOf(row Row) (Move, bool) {
	staged, column, _ := strings.Cut(row.Detail, " ")
	return Move{row.Kind, row.Name, staged, column, int(row.Amount)}, row.Kind == Replace || row.Kind == Append || row.Kind == Drop
}

// NewTable is the data of the templates that create a table from a query.
type NewTable struct {
	Table, Comment, Select string
	IfAbsent               bool
	BucketColumn           string
	Buckets                int
}

// Mover writes the statements that publish.
type Mover struct {
	Schema
	Can dialect.Features
	SQL templates.Set
}

// Statements carries out a move. It may be started over for as long as the staged table exists.
func (m Mover) Statements(move Move) []string {
	published, staged := m.Table(move.Name), m.Table(move.Staged)
	switch {
	case move.Kind == Drop:
		return []string{m.Drop(move.Name)}
	case move.Kind == Append:
		names := struct{ Published, Staged, Commit, Name string }{published, staged, m.Table(CommitTable), move.Name}
		return []string{m.SQL.Render("state/append", names), m.Drop(move.Staged)}
	case m.Can.ReplaceTable && move.Name != StateTable:
		table := NewTable{Table: published, Comment: Comment, Select: m.SQL.Render("all", staged), BucketColumn: move.BucketColumn, Buckets: move.Buckets}
		return []string{m.SQL.Render("state/replace", table), m.Drop(move.Staged)}
	}
	return append([]string{m.Drop(move.Name), m.Rename(move.Staged, move.Name)}, m.Mark(move.Name)...)
}

// Drop drops a table of the schema, if it exists.
func (m Mover) Drop(name string) string { return m.SQL.Render("drop", m.Table(name)) }

// Rename renames a table of the schema.
func (m Mover) Rename(from, to string) string {
	return m.SQL.Render("rename", Renaming{m.Table(from), m.Table(to), to})
}

// Renaming is the data of the rename template.
type Renaming struct{ From, To, ToName string }

// Mark gives a table idunify's comment, where creating it could not.
func (m Mover) Mark(name string) []string {
	if m.Can.CommentInCreate {
		return nil
	}
	return []string{m.SQL.Render("comment", NewTable{Table: m.Table(name), Comment: Comment})}
}
