// Package publish writes the statements that put a run's tables in place. It has a file for each way to do so.
package publish

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/templates"
)

// Form is what an output is: the values of --publish.
type Form string

// The forms.
const (
	Auto   Form = "" // views where a table can be neither replaced nor renamed, and else tables
	Tables Form = "tables"
	Views  Form = "views"
)

// Kind is what a move does to an output.
type Kind string

// The kinds of move.
const (
	Replace Kind = "replace"
	Append  Kind = "append"
	Drop    Kind = "drop"
	// Swap merges the staged rows into the output, in place of its stale ones.
	Swap Kind = "swap"
	// View makes the output a view of the staged table, which stays.
	View Kind = "view"
	// ViewOfCopy is a script's View. A script's tables have the same names each night, so it can't keep the staged one.
	ViewOfCopy Kind = "view of copy"
)

// Move brings one staged table into an output, or drops an output.
type Move struct {
	Kind         Kind
	Name, Staged string
	BucketColumn string // "" for no buckets
	Buckets      int
	// Columns name those that an Append or a Swap fills. An Append without them has the output's columns.
	Columns []string
	Stale   *Stale // of a Swap
	// Present is the form that the output has before the move. Auto stands for the move's own form, or none.
	Present Form
	// IsFirst says that the output is known not to exist.
	IsFirst bool
}

// Backing names the table that the output is a view of once the move is made, or is "".
func (m Move) Backing() string {
	switch m.Kind {
	case View:
		return m.Staged
	case ViewOfCopy:
		return layout.Data(layout.ScriptRunID, m.Name)
	}
	return ""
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
		return []string{p.dropOutput(move)}
	case move.Kind == Append:
		return p.byAppending(move)
	case move.Kind == Swap:
		return p.byMerging(move)
	case move.Backing() != "":
		return p.byView(move)
	case move.IsFirst && p.Can.RenameTable:
		return p.byRenaming(move)
	case p.Can.ReplaceTable && move.Name != layout.StateTable && move.Present != Views:
		return p.byReplacing(move)
	case p.Can.RenameTable:
		return p.byRenaming(move)
	}
	return p.byCopying(move)
}

// Commit makes a staged state count, in its first statement. That has one winner among any number of tries.
func (p Publisher) Commit(stagedState string) []string {
	if p.Can.RenameTable {
		return []string{p.Rename(stagedState, layout.CommitTable)}
	}
	return append(p.Create(p.copyOf(Move{Name: layout.CommitTable, Staged: stagedState})), p.Drop(stagedState))
}

// Drop drops a table of the schema, if it exists.
func (p Publisher) Drop(name string) string { return p.SQL.Render("drop", p.Schema.Table(name)) }

func (p Publisher) dropOutput(move Move) string {
	if move.Present == Views {
		return p.SQL.Render("drop view", p.Schema.Table(move.Name))
	}
	return p.Drop(move.Name)
}

// Create makes a table of the schema that may be published.
func (p Publisher) Create(table layout.NewTable) []string {
	table.IsOurs = true
	statements := []string{p.SQL.Render("create table", table)}
	if !p.Can.CommentInCreate {
		statements = append(statements, p.SQL.Render("comment", table))
	}
	return statements
}
