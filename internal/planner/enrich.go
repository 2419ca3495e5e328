package planner

import (
	"slices"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// relation is an enriched table's rows as they will be once the run is published.
type relation struct {
	sql    string
	stages int
	ready  []string
	// staleIDs says that earlier rows may hold ids that have changed since.
	staleIDs bool
}

// enrichedID is an id column of an enriched table.
type enrichedID struct {
	Name, Owners, Leader string
	Published, Changes   string
}

func (p *planner) enrich(table *config.Table, first []string) plan.Task {
	task := plan.Task{Name: "enrich." + table.Alias}
	result := relation{sql: p.Schema.Table(table.Enriched()), stages: 1}
	if !p.Skip.Enrichments {
		for _, id := range table.IDs {
			task.After = append(task.After, p.ids[id].ready...)
		}
		if task.After == nil {
			task.After = first
		}
		if moved := p.movedIDs(table); p.mustEnrichWhole(table, moved) {
			result.sql = p.replace(&task, table.Enriched(), "", p.enrichedRows(&task, table, allRows))
		} else {
			result = p.extendEnriched(&task, table, moved)
		}
	}
	if len(task.Steps) > 0 {
		result.ready = []string{task.Name}
	}
	p.enriched[table] = result
	return task
}

// movedIDs returns the table's id columns, or nil if no earlier row needs a new id.
func (p *planner) movedIDs(table *config.Table) []enrichedID {
	var ids []enrichedID
	anyMoved := false
	for _, id := range table.IDs {
		column := enrichedID{Name: id.Name, Published: p.Schema.Table(table.Enriched())}
		outcome, known := p.Outcomes[id]
		if p.ids[id].treatment == patched && !p.AppendOnly && (!known || outcome.Moved[table.Number]) {
			column.Changes, anyMoved = p.ids[id].Changes, true
		}
		ids = append(ids, column)
	}
	if !anyMoved {
		return nil
	}
	return ids
}

func (p *planner) mustEnrichWhole(table *config.Table, moved []enrichedID) bool {
	unknownColumns := moved != nil && p.Sources.Of(table).Columns == nil
	return p.extent(table) == allRows || unknownColumns || slices.ContainsFunc(table.IDs, func(id *config.ID) bool {
		return p.ids[id].treatment == skipped || p.ids[id].treatment == rebuilt && !p.AppendOnly
	})
}

// extendEnriched adds the new rows to the published table, and gives its earlier rows their new ids.
func (p *planner) extendEnriched(task *plan.Task, table *config.Table, moved []enrichedID) relation {
	name, published := table.Enriched(), p.Schema.Table(table.Enriched())
	queries := []string{p.sql.Render("all", published)}
	if moved != nil {
		queries[0] = p.sql.Render("plan/reenrich", struct {
			Alias, Published string
			Columns          []string
			IDs              []enrichedID
		}{table.Alias, published, sqltype.Names(p.enrichedSource(table).Columns), moved})
	}
	hasNewRows := p.extent(table) == newRows
	switch {
	case p.Target.Can.Transactions:
		for _, id := range moved {
			if id.Changes != "" {
				p.inPlace = append(p.inPlace, p.sql.Render("update ids", id))
			}
		}
		if hasNewRows {
			queries = append(queries, p.sql.Render("all", p.work(task, name, p.enrichedRows(task, table, newRows))))
			p.inPlace = append(p.inPlace, p.insert(published, nil, queries[1]))
		}
	case moved != nil:
		if hasNewRows {
			queries = append(queries, p.enrichedRows(task, table, newRows))
		}
		return relation{sql: p.replace(task, name, "", p.sql.Render("union", queries)), stages: 1}
	case hasNewRows:
		staged := p.stage(task, layout.Move{Kind: layout.Append, Name: name}, p.enrichedRows(task, table, newRows))
		queries = append(queries, p.sql.Render("all", staged))
		p.counts = append(p.counts, branch{p.sql.Render("row counts", struct{ Name, Published, Staged string }{name, published, staged}), 6})
	}
	return relation{sql: p.union(queries...), stages: len(queries), staleIDs: p.AppendOnly}
}

func (p *planner) enrichedRows(task *plan.Task, table *config.Table, rows extent) string {
	reader, found := p.reader(), p.Sources.Of(table)
	data := struct {
		Alias, Source, Where string
		OnlyNew              bool
		Columns, Joins       []string
		IDs                  []enrichedID
	}{Alias: table.Alias, Source: found.SQL(), Where: p.window(table, rows), OnlyNew: rows == newRows}
	if found.Columns == nil {
		data.Columns = []string{"source.*"}
	}
	for _, column := range found.Columns {
		cell := keyexpr.CellOf(column)
		sql := p.sql.Render("stored", cell)
		if lower := diag.Fold(column.Name); sql != cell.SQL || lower != column.Name {
			sql += " AS " + dialect.Name(lower)
		}
		data.Columns = append(data.Columns, sql)
	}
	for _, id := range table.IDs {
		d := p.ids[id]
		whole := d.treatment != patched || d.extent(table) < rows
		if whole && len(d.copies.Steps) > 0 {
			task.After = append(task.After, d.copies.Name)
		}
		data.IDs = append(data.IDs, d.enrichedID(reader, table, found, whole))
	}
	data.Joins = reader.Joins
	return p.sql.Render("plan/enrich", data)
}

// enrichedID is how a table's rows find their id: among all groups, or among those found in this run.
func (d *idPlan) enrichedID(reader *keyexpr.Reader, table *config.Table, found source.Table, whole bool) enrichedID {
	values := reader.Values(d.ID, table, found, d.Blocked)
	var keys []int
	for _, value := range values {
		keys = append(keys, value.Number)
	}
	return enrichedID{Name: d.Name, Owners: d.owners(whole, slices.Compact(keys)), Leader: reader.Leader(values)}
}

// enrichedSource describes a source's columns as its enriched table stores them.
func (p *planner) enrichedSource(table *config.Table) source.Table {
	found := p.Sources.Of(table)
	found.Columns = slices.Clone(found.Columns)
	for i, column := range found.Columns {
		found.Columns[i].Name, found.Columns[i].Type = diag.Fold(column.Name), sqltype.Type(p.Target.StoredType(string(column.Type)))
	}
	return found
}
