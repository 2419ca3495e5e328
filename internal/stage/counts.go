package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
)

// CountRows asks how many rows each table has, and how many of them have no id. Without enriched tables it counts the sources.
func CountRows(b *Builder, enriched map[*config.Table]Enriched) {
	var selects []string
	count := func(rows Rows, id string) {
		selects = append(selects, b.sql.Render("count rows", struct {
			Number int
			ID     string
			Rows   Rows
		}{rows.Table.Number, id, rows}))
	}
	for _, table := range b.Config.Tables {
		own, isEnriched := enriched[table]
		if !isEnriched {
			count(AllRows(b, table), "")
			continue
		}
		rows := own.Rows
		if own.IsExtended {
			rows = own.Counted
		}
		count(Rows{Table: table, From: rows}, "")
		for _, id := range table.IDs {
			without := b.sql.Render("lacks id", keyexpr.InSource(id.Name))
			if own.IsExtended {
				rows = b.sql.Define(table.Alias+"_ids", "", currentRows(b, own, []string{id.Name}, without))
			}
			count(Rows{Table: table, From: rows, Conditions: []string{without}}, id.Name)
		}
	}
	b.task("count_rows", b.ifSourcesChanged()).askOfEach(plan.Counts, "Each table's rows, and those without an id.", selects)
}
