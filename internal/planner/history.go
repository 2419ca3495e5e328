package planner

import (
	"slices"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/sqltype"
)

// historyColumn is a column of a table that every run adds to. Only those that a config can add have a type.
type historyColumn struct {
	Name     string
	Type     sqltype.Type
	Old, New bool
}

func (p *planner) isPublished(name string) bool {
	_, exists := p.Published[name]
	return exists
}

func (p *planner) isOutput(name string) bool { return slices.Contains(p.Config.Outputs(), name) }

// appendHistory stages a table as its old rows and the new ones, so that publishing it twice adds nothing twice.
// The columns of keys that the config has dropped are kept.
func (p *planner) appendHistory(task *plan.Task, output string, columns []historyColumn, rows string, isStats bool) {
	old, exists := p.Published[output]
	switch {
	case p.script:
		p.appendHistoryBlind(task, output, columns, rows)
		return
	case !exists:
		p.replace(task, output, "", rows)
		return
	}
	columns = slices.Clone(columns)
	for i, column := range columns {
		columns[i].Old, columns[i].New = slices.Contains(old, column.Name), true
	}
	for _, name := range old {
		if name != "time" && !slices.ContainsFunc(columns, func(column historyColumn) bool { return column.Name == name }) {
			columns = append(columns, historyColumn{Name: name, Old: true})
		}
	}
	p.replace(task, output, "", p.sql.Render("plan/history", struct {
		Columns              []historyColumn
		Published, Rows, Now string
		Redo                 bool
	}{append(columns, historyColumn{Name: "time", Old: true, New: true}), p.Schema.Table(output), rows, p.now, p.Redo && isStats}))
}

// appendHistoryBlind is for a script, which knows neither whether the table exists nor its columns.
func (p *planner) appendHistoryBlind(task *plan.Task, output string, columns []historyColumn, rows string) {
	fresh := p.work(task, output+"_rows", rows)
	p.createIfAbsent(output, fresh)
	staged := p.replace(&p.history, output, "", p.sql.Render("all", p.Schema.Table(output)))
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
		if column.Type != "" && p.Target.Can.AddColumns && !p.Incremental {
			p.history.Steps = append(p.history.Steps, plan.Statement(p.sql.Render("add column", struct {
				historyColumn
				Table string
			}{column, staged})))
		}
	}
	p.history.Steps = append(p.history.Steps, plan.Statement(p.insert(staged, append(names, "time"), p.sql.Render("all", fresh))))
}

// createIfAbsent gives a first run's script an empty table to read. It comes late, after all that is likely to fail.
func (p *planner) createIfAbsent(output, like string) {
	if !p.Incremental {
		p.createEmpty(&p.history, output, p.sql.Render("none", like))
	}
}

func (p *planner) createEmpty(task *plan.Task, name, query string) {
	table := layout.NewTable{Table: p.Schema.Table(name), IfAbsent: true, Comment: layout.Comment, Select: query}
	p.addStatements(task, p.sql.Render("plan/create_table", table))
	p.addStatements(task, p.mover.Mark(name)...)
}
