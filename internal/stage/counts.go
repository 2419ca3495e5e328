package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// CountRows asks how many rows each table has, and how many of them have no id. Without enriched tables it counts the sources.
func CountRows(b *Builder, enriched map[*config.Table]Enriched) {
	var selects []string
	for _, table := range b.Config.Tables {
		own, isEnriched := enriched[table]
		rows := Rows{Table: table, From: own.Rows}
		switch {
		case !isEnriched:
			rows = AllRows(b, table)
		case own.IsExtended:
			rows.From = own.Counted
		}
		selects = append(selects, b.sql.Render("count rows", rows))
		if isEnriched {
			selects = append(selects, countRowsWithoutIDs(b, own))
		}
	}
	b.task("count_rows", b.ifSourcesChanged()).askOfEach(plan.Counts, "Each table's rows, and those without an id.", selects)
}

// countRowsWithoutIDs reads the table once for all its ids, since telling which earlier rows stay takes a join for each of them.
func countRowsWithoutIDs(b *Builder, enriched Enriched) string {
	table := enriched.Table
	names := each(table.IDs, func(id *config.ID) string { return id.Name })
	lacksAny := b.sql.Render("any of", each(names, func(name string) string { return b.sql.Render("lacks id", keyexpr.InSource(name)) }))
	rows := b.sql.Render("some rows", someRows{enriched.Rows, names, []string{lacksAny}})
	if enriched.IsExtended {
		rows = currentRows(b, enriched, names, lacksAny)
	}
	data := struct {
		Number int
		IDs    []string
		From   query.Relation
	}{table.Number, names, b.sql.Define(table.Alias+"_ids", "", rows)}
	data.From = b.define(table.Alias+"_without_ids", "", "count lacking ids", data)
	return b.sql.Render("counts by id", data)
}
