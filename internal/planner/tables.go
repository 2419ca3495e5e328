package planner

import (
	"fmt"
	"regexp"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// maxText keeps a statement well below the 1,000,000 characters that Trino and Presto accept.
const maxText = 400_000

// loopLabel is kept for the tables of the loops, whose number is not known beforehand.
var loopLabel = regexp.MustCompile(`_(loop|unsettled)_\d+$`)

// label makes a scratch table's label unique: a user's name may spell one of ours.
func (p *planner) label(wanted string) string {
	label := wanted
	for n := 2; p.labels[label] || loopLabel.MatchString(label); n++ {
		label = fmt.Sprintf("%s_no%d", wanted, n)
	}
	p.labels[label] = true
	return label
}

// workName returns the quoted and the bare name of a table that is never published.
func (p *planner) workName(label string) (table, name string) {
	if p.Target.Can.MemoryCatalog {
		return dialect.Name(layout.MemoryCatalog, label), label
	}
	name = layout.Scratch(p.RunID, label)
	return p.Schema.Table(name), name
}

func (p *planner) create(table layout.NewTable, write plan.Write) []plan.Step {
	steps := []plan.Step{{SQL: []string{p.sql.Render("plan/create_table", table)}, Builds: table.Table, Write: write}}
	if p.script {
		// A script that failed may have left the table.
		return append([]plan.Step{p.drop(table.Table)}, steps...)
	}
	return steps
}

func (p *planner) drop(table string) plan.Step { return plan.Statement(p.sql.Render("drop", table)) }

// work builds a table that is never published, and returns its name.
func (p *planner) work(task *plan.Task, label, query string) string {
	table, _ := p.workName(p.label(label))
	task.Steps = append(task.Steps, p.create(layout.NewTable{Table: table, Select: query}, plan.Scratch)...)
	p.scratch = append(p.scratch, table)
	return table
}

// stage builds a table that will be moved into place, and returns its name until then.
func (p *planner) stage(task *plan.Task, move layout.Move, query string) string {
	move.Staged = layout.Scratch(p.RunID, p.label("new_"+move.Name))
	write := plan.Output
	if move.BucketColumn != "" {
		move.Buckets, write = p.Buckets, plan.KeyedOutput
	}
	table := p.Schema.Table(move.Staged)
	task.Steps = append(task.Steps, p.create(layout.NewTable{
		Table: table, Comment: layout.Comment, Select: query, BucketColumn: move.BucketColumn, Buckets: move.Buckets,
	}, write)...)
	p.moves = append(p.moves, move)
	return table
}

// replace builds the whole of an output anew.
func (p *planner) replace(task *plan.Task, output, bucketColumn, query string) string {
	return p.stage(task, layout.Move{Kind: layout.Replace, Name: output, BucketColumn: bucketColumn}, query)
}

// patch is the data of the templates that swap some of an output's rows.
type patch struct {
	Published, Stale, Fresh string
	Columns                 []staleColumn
}

// staleColumn pairs a column of the output with one of the table that lists its stale rows.
type staleColumn struct{ Published, Stale string }

// patch swaps rows in place where that can be part of publishing, and otherwise copies the output.
// It returns the relation that holds the output's new rows until then.
func (p *planner) patch(task *plan.Task, output, bucketColumn string, rows patch) string {
	rows.Published = p.Schema.Table(output)
	patched := p.sql.Render("patched", rows)
	if !p.Target.Can.Transactions {
		return p.replace(task, output, bucketColumn, patched)
	}
	p.inPlace = append(p.inPlace, p.sql.Render("delete stale", rows), p.insert(rows.Published, nil, p.sql.Render("all", rows.Fresh)))
	return p.subquery(patched)
}

func (p *planner) insert(table string, columns []string, query string) string {
	return p.sql.Render("insert", struct {
		Table, Select string
		Columns       []string
	}{table, query, columns})
}

func (p *planner) subquery(query string) string { return p.sql.Render("subquery", query) }

// union is a relation with the rows of all the queries.
func (p *planner) union(queries ...string) string { return p.subquery(p.sql.Render("union", queries)) }

// branch is a query that is one of many in a UNION ALL, with the stages that it takes.
type branch struct {
	sql    string
	stages int
}

// batches parts items into runs that fit one statement each.
func batches[T any](p *planner, items []T, size func(T) (stages, text int)) [][]T {
	var all [][]T
	stages, text := 0, 0
	for _, item := range items {
		moreStages, moreText := size(item)
		if stages, text = stages+moreStages, text+moreText; all == nil || stages > p.Target.Can.Stages || text > maxText {
			all, stages, text = append(all, nil), moreStages, moreText
		}
		all[len(all)-1] = append(all[len(all)-1], item)
	}
	return all
}

func (b branch) size() (stages, text int) { return b.stages, len(b.sql) }

func queriesOf(branches []branch) []string {
	queries := make([]string, len(branches))
	for i, b := range branches {
		queries[i] = b.sql
	}
	return queries
}

// gather builds one table from any number of branches, through tables of their own if they don't fit one statement.
func (p *planner) gather(task *plan.Task, label, comment string, branches []branch) string {
	parts := batches(p, branches, branch.size)
	var tables []branch
	for i, part := range parts {
		query := p.sql.Render("union", queriesOf(part))
		if comment != "" {
			query = comment + "\n" + query
		}
		if len(parts) == 1 {
			return p.work(task, label, query)
		}
		tables = append(tables, branch{p.sql.Render("all", p.work(task, fmt.Sprintf("%s_part_%d", label, i+1), query)), 1})
	}
	return p.gather(task, label, comment, tables)
}
