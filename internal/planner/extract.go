package planner

import (
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
)

// extract reads the sources into links, and prepares what the loops start from.
func (d *idPlan) extract(first []string) plan.Task {
	task := d.task("extract_and_merge")
	for _, parent := range d.Parents {
		task.After = append(task.After, d.p.ids[parent].wholeReady()...)
	}
	if task.After == nil {
		task.After = first
	}
	if d.Blocks() {
		d.block(&task)
	}
	var branches []branch
	for _, table := range d.Tables {
		if rows := d.extent(table); rows != noRows {
			keyed := d.keyedRows(table, rows)
			branches = append(branches, branch{d.p.sql.Render("plan/links", keyed), keyed.stages})
		}
	}
	for _, parent := range d.Parents {
		branches = append(branches, branch{d.graphLinks(parent, d.p.ids[parent].WholeGraph), 2})
	}
	comment := d.p.sql.Render("extraction", struct{ Incremental bool }{d.treatment == patched})
	d.NewLinks = d.p.gather(&task, d.Name+"_links", comment, branches)
	d.Links = d.NewLinks
	if d.treatment == patched {
		d.Touched = d.p.work(&task, d.Name+"_touched", d.p.sql.Render("plan/touched", struct {
			Graph, Links string
			All          bool
		}{d.WholeGraph, d.NewLinks, d.p.KeepDebugTables}))
		d.Links = d.p.union(d.p.sql.Render("all", d.NewLinks), d.graphLinks(d.ID, d.Touched))
	}
	d.KeyValues = d.work(&task, "key_values")
	ownStart := d.Classic || d.DoNotMerge
	if !ownStart || !d.p.Incremental {
		d.Bridges = d.work(&task, "bridges")
	}
	if d.FirstLoop = d.Bridges; ownStart {
		d.FirstLoop = d.work(&task, "first_links")
	}
	return task
}

// extent is which of a table's rows the id reads.
func (d *idPlan) extent(table *config.Table) extent {
	switch rows := d.p.extent(table); {
	case d.treatment == rebuilt:
		return allRows
	// An id that is patched for its debug tables alone still needs a table of links.
	case rows == noRows && d.p.KeepDebugTables:
		return newRows
	default:
		return rows
	}
}

// slots spreads a row's key values over as many rows.
type slots struct {
	Slot    string
	Numbers []int
}

// keyedRows is the data of the templates that read one table's distinct combinations of key values.
type keyedRows struct {
	*config.Table
	Rows, Leader   string
	Words          []word
	Slots, Limited slots
	stages         int
}

func (d *idPlan) keyedRows(table *config.Table, rows extent) keyedRows {
	reader, found := d.p.reader(), d.p.Sources.Of(table)
	values := reader.Values(d.ID, table, found, d.Blocked)
	inner := struct {
		Values, Columns, Joins []string
		Source, Where          string
		Time                   keyexpr.Cell
	}{Joins: reader.Joins, Source: found.SQL(), Where: d.p.window(table, rows), Time: d.p.time(table)}
	keyed := keyedRows{
		Table: table, Words: d.Words, Slots: slots{Slot: "slot"}, Limited: slots{Slot: "limited_slot"},
		stages: 2 + 2*len(reader.Joins) + d.p.windowStages(table),
	}
	for i, value := range values {
		inner.Values = append(inner.Values, value.SQL)
		if !slices.Contains(inner.Columns, value.Column) {
			inner.Columns = append(inner.Columns, value.Column)
		}
		keyed.Slots.Numbers = append(keyed.Slots.Numbers, i+1)
		if value.Key.MaxLinks > 0 {
			keyed.Limited.Numbers = append(keyed.Limited.Numbers, i+1)
		}
		values[i].SQL = fmt.Sprint("key_", i+1)
	}
	keyed.Rows, keyed.Leader = d.p.sql.Render("plan/keyed_rows", inner), reader.Leader(values)
	return keyed
}

func (d *idPlan) graphLinks(from *config.ID, graph string) string {
	return d.p.sql.Render("plan/graph_links", struct {
		Graph            string
		Follower, Leader keyexpr.Stored
		Words            []word
	}{graph, keyexpr.Renumbered("follower_ns", "follower_id", from, d.ID), keyexpr.Renumbered("leader_ns", "leader_id", from, d.ID), d.Words})
}

// block finds the values that pass their key's max_links, before anything is blocked.
func (d *idPlan) block(task *plan.Task) {
	var branches []branch
	for _, table := range d.Tables {
		if keyed := d.keyedRows(table, allRows); keyed.Limited.Numbers != nil {
			branches = append(branches, branch{d.p.sql.Render("plan/neighbours", keyed), keyed.stages})
		}
	}
	data := struct {
		*idPlan
		Neighbours string
	}{idPlan: d}
	if branches != nil {
		data.Neighbours = d.p.gather(task, d.Name+"_neighbours", "", branches)
	}
	table := d.p.replace(task, d.Output(config.BlockedKeys), "", d.p.sql.Render("plan/blocked_keys", data))
	d.Blocked = keyexpr.Blocked(d.p.sql, d.ID, table)
}
