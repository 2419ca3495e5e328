// Package publish writes the statements that put a run's tables in place. It has a file for each way to do so.
package publish

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/templates"
)

// Kind is what a move does to an output.
type Kind string

// The kinds of move.
const (
	Replace Kind = "replace"
	Append  Kind = "append"
	Drop    Kind = "drop"
)

// Move brings one staged table into an output, or drops an output.
type Move struct {
	Kind         Kind
	Name, Staged string
	BucketColumn string // "" for no buckets
	Buckets      int
	// Columns name those that an Append fills. Without them, the two tables have the same columns.
	Columns []string
}

// StateMove puts a state in place.
func StateMove(staged string) Move {
	return Move{Kind: Replace, Name: layout.StateTable, Staged: staged}
}

// Publisher writes the statements for one output schema.
type Publisher struct {
	Schema layout.Schema
	Can    dialect.Features
	SQL    templates.Set
}

// Statements carries out a move. They may be started over for as long as the staged table exists.
func (p Publisher) Statements(move Move) []string {
	switch {
	case move.Kind == Drop:
		return []string{p.Drop(move.Name)}
	case move.Kind == Append:
		return p.byAppending(move)
	case p.Can.ReplaceTable && move.Name != layout.StateTable:
		return p.byReplacing(move)
	}
	return p.byRenaming(move)
}

// Drop drops a table of the schema, if it exists.
func (p Publisher) Drop(name string) string { return p.SQL.Render("drop", p.Schema.Table(name)) }

// Create makes a table of the schema that may be published.
func (p Publisher) Create(table layout.NewTable) []string {
	table.IsOurs = true
	statements := []string{p.SQL.Render("create table", table)}
	if !p.Can.CommentInCreate {
		statements = append(statements, p.SQL.Render("comment", table))
	}
	return statements
}
