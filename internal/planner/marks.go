package planner

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/sqltype"
)

// extent is which of a table's rows are read.
type extent int

const (
	noRows extent = iota
	newRows
	allRows
)

// markStages is what a script's two subqueries for a table's marks cost.
const markStages = 4

// extent is which of a table's rows the published tables lack.
func (p *planner) extent(table *config.Table) extent {
	reading := p.Readings[table.Number]
	switch {
	case !p.Incremental || !table.Marked() || reading.HasLateRows:
		return allRows
	case p.script || reading.HasNewRows:
		return newRows
	}
	return noRows
}

func (p *planner) time(table *config.Table) keyexpr.Cell {
	return keyexpr.TimeOf(table, p.Sources.Of(table))
}

func (p *planner) counting() bool { return !p.Incremental || !p.AppendOnly }

func (p *planner) highWaterMarks() plan.Task {
	task := plan.Task{Name: "get_next_high_water_mark", After: []string{p.prepare.Name}}
	var branches []branch
	for _, table := range p.Config.Tables {
		data := struct {
			*config.Table
			Source, Time, Seconds, Previous string
			Count                           bool
			Cells                           []keyexpr.Cell
		}{Table: table, Source: p.Sources.Of(table).SQL(), Count: p.counting()}
		if table.Marked() {
			data.Time, data.Seconds, data.Previous = p.time(table).SQL, p.sql.Render("seconds", p.time(table)), p.previousMark(table)
			branches = append(branches, branch{p.sql.Render("plan/days", data), 2 + p.windowStages(table)})
		} else if len(table.IncrementalColumns) > 0 {
			for _, wanted := range table.IncrementalColumns {
				column, _ := p.Sources.Of(table).Column(wanted.Name)
				data.Cells = append(data.Cells, keyexpr.CellOf(column))
			}
			branches = append(branches, branch{p.sql.Render("plan/first_row", data), 2})
		}
	}
	if branches == nil {
		return task
	}
	p.days = p.gather(&task, "days", "", branches)
	if p.marks = p.subquery(p.marksQuery()); p.script {
		p.marks = p.work(&task, "marks", p.marksQuery())
		if p.Incremental && !p.AppendOnly {
			task.Steps = append(task.Steps, plan.Statement(p.sql.Render("assert only new rows", p.marks)))
		}
	}
	return task
}

func (p *planner) marksQuery() string {
	if p.days == "" {
		return ""
	}
	data := struct {
		Days, State string
		Compare     bool
	}{Days: p.days, Compare: p.Incremental && !p.AppendOnly}
	if p.Incremental {
		data.State = p.Schema.Table(layout.StateTable)
	}
	return p.sql.Render("plan/marks", data)
}

// mark casts a mark's text to the time column's type, so that a filter on it can prune partitions.
func (p *planner) mark(table *config.Table, text string) string {
	typ := p.time(table).Type
	if !typ.IsTime() {
		typ = sqltype.Bigint
	}
	return p.sql.Render("mark", struct {
		Text string
		Type sqltype.Type
	}{text, typ})
}

type scriptMark struct {
	Number                 int
	Marks, State, Earliest string
}

// previousMark is "" if every row with a time is new.
func (p *planner) previousMark(table *config.Table) string {
	switch text := p.PreviousMarks[table.Number]; {
	case p.Incremental && p.script:
		data := scriptMark{Number: table.Number, State: p.Schema.Table(layout.StateTable), Earliest: "-9223372036854775808"}
		if p.time(table).Type.IsTime() {
			data.Earliest = "0001-01-01"
		}
		return p.mark(table, p.sql.Render("previous mark of script", data))
	case p.Incremental && text != "":
		return p.mark(table, p.Target.Literal(text))
	}
	return ""
}

func (p *planner) newMark(table *config.Table) string {
	if p.script {
		return p.mark(table, p.sql.Render("mark of script", scriptMark{Number: table.Number, Marks: p.marks}))
	}
	if text := p.Readings[table.Number].Mark; text != "" {
		return p.mark(table, p.Target.Literal(text))
	}
	return p.mark(table, "NULL")
}

// window is the condition on the rows to read, or "". Rows above the new mark are left for the next run.
func (p *planner) window(table *config.Table, rows extent) string {
	if !table.Marked() {
		return ""
	}
	data := struct{ Time, After, UpTo string }{p.time(table).SQL, p.previousMark(table), p.newMark(table)}
	if rows == newRows {
		return p.sql.Render("new rows", data)
	}
	return p.sql.Render("all rows", data)
}

func (p *planner) windowStages(table *config.Table) int {
	if p.script && table.Marked() {
		return markStages
	}
	return 0
}
