// Package bind turns a plan's steps into statements. `run` and `compile` both do so here, and differ only in what they
// give it: the run's id, the loops' passes, and the SQL that stands for each parameter.
package bind

import (
	"fmt"
	"maps"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/state"
)

// Binder is a plan.Binding for one run.
type Binder struct {
	publish.Publisher
	RunID   string
	Buckets int
	// Publishes is the kind of move that replaces an output.
	Publishes publish.Kind
	// Parameters gives each parameter's SQL.
	Parameters func(plan.Parameter) string

	passes map[string]int // the latest of each loop
}

// AtPass is the same binder with a loop at another pass.
func (b Binder) AtPass(loop string, pass int) Binder {
	passes := map[string]int{}
	maps.Copy(passes, b.passes)
	passes[loop] = pass
	b.passes = passes
	return b
}

// suffix tells one pass's table from the loop's others.
func (b Binder) suffix(table plan.Table) string {
	switch {
	case table.Loop == "":
		return ""
	case table.Pass == plan.FirstPass:
		return "_0"
	case table.Pass == plan.PreviousPass:
		return fmt.Sprint("_", b.passes[table.Loop]-1)
	}
	return fmt.Sprint("_", b.passes[table.Loop])
}

// NameInSchema is the name of a table that is in the output schema.
func (b Binder) NameInSchema(table plan.Table) string {
	if table.Staged && b.Publishes == publish.View && table != state.StagedTable {
		return layout.Data(b.RunID, table.Label+b.suffix(table))
	}
	return layout.Scratch(b.RunID, table.Label+b.suffix(table))
}

// Table is a table's name in SQL.
func (b Binder) Table(table plan.Table) string {
	if b.Can.MemoryCatalog && !table.Staged {
		return dialect.Identifier(layout.MemoryCatalog, table.Label+b.suffix(table))
	}
	return b.Schema.Table(b.NameInSchema(table))
}

// Parameter is a parameter's SQL.
func (b Binder) Parameter(parameter plan.Parameter) string { return b.Parameters(parameter) }

// Build returns the statements that build a step's table.
func (b Binder) Build(step plan.Step) []string {
	table := layout.NewTable{Table: b.Table(step.Table), Select: step.SQL.Bind(b), BucketColumn: step.Output.BucketColumn, Buckets: b.Buckets}
	statements := []string{b.SQL.Render("create table", table)}
	if step.Table.Staged {
		statements = b.Create(table)
	}
	statements[0] = commented(step.Purpose, statements[0])
	return statements
}

// Statement is the SQL of a step that builds no table.
func (b Binder) Statement(step plan.Step) string { return commented(step.Purpose, step.SQL.Bind(b)) }

func commented(purpose, sql string) string { return "-- " + purpose + "\n" + sql }

// DropTable drops one of the run's tables, if it exists.
func (b Binder) DropTable(table plan.Table) string { return b.SQL.Render("drop", b.Table(table)) }

// Move is what publishes the table of a Replace or an Append step, or a Swap.
func (b Binder) Move(step plan.Step) publish.Move {
	move := publish.Move{Kind: b.Publishes, Name: step.Output.Name + b.suffix(step.Table), Staged: b.NameInSchema(step.Table)}
	switch {
	case step.Kind == plan.Append:
		move.Kind = publish.Append
	case step.Swap != nil:
		move.Kind, move.Staged, move.Columns = publish.Swap, b.NameInSchema(step.Swap.Fresh), step.Swap.Columns
		move.Stale = &publish.Stale{Table: b.NameInSchema(step.Swap.Stale), Keys: step.Swap.Keys}
	case step.Output.StaysTable:
		move.Kind = publish.Replace
	}
	if step.Output.BucketColumn != "" {
		move.BucketColumn, move.Buckets = step.Output.BucketColumn, b.Buckets
	}
	return move
}
