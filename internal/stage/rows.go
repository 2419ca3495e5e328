package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// Rows is some of a source's rows.
type Rows struct {
	Table *config.Table
	From  query.Relation
	// Conditions holds the one condition on From's rows, or none.
	Conditions []string
	// Columns describes From.
	Columns source.Table
}

// rowsThatCount is a source's rows that pass its `where`.
func rowsThatCount(b *Builder, table *config.Table) query.Relation {
	name := b.Sources.Of(table).SQL()
	if table.Where.SQL == "" {
		return query.Relation(name)
	}
	return b.define(table.Alias+"_kept", "", "rows that count", struct{ Table, Condition string }{name, table.Where.SQL})
}

// AllRows is a source's rows up to its new mark. Those above it arrived during the run, and are left for the next.
func AllRows(b *Builder, table *config.Table) Rows {
	found := b.Sources.Of(table)
	rows := Rows{Table: table, From: rowsThatCount(b, table), Columns: found}
	if table.Marked() {
		rows.Conditions = []string{b.sql.Render("is up to mark", windowOf(b, table, found))}
	}
	return rows
}

// FreshRows is the rows that an incremental run reads: those above the previous mark, and the days with late rows.
// They are copied once, so that the graph and the enriched table get the same rows. Without a mark, all rows are fresh.
func FreshRows(b *Builder, table *config.Table) Rows {
	if !table.Marked() {
		return AllRows(b, table)
	}
	found := b.Sources.Of(table)
	body := b.sql.Render("rows/fresh_rows", struct {
		window
		Source      query.Relation
		Columns     []string
		RereadsDays bool
	}{windowOf(b, table, found), rowsThatCount(b, table), storedColumns(b, found), b.rereadsDays()})
	t := b.task("fresh_rows."+table.Alias, b.ifSourcesChanged())
	fresh := t.scratch(table.Alias+"_fresh_rows", table.Alias+": the rows that the published tables lack.", body)
	return Rows{Table: table, From: fresh, Columns: asStored(b, found)}
}

// storedColumns is the SELECT list that copies a source's row into a table of the output's connector.
func storedColumns(b *Builder, found source.Table) []string {
	if found.Columns == nil {
		return []string{"source.*"}
	}
	return each(found.Columns, func(column sqltype.Column) string {
		return b.sql.Render("aliased", keyexpr.Aliased{SQL: b.sql.Render("stored", keyexpr.CellOf(column)), Name: diag.Fold(column.Name)})
	})
}

// asStored describes the table that storedColumns makes.
func asStored(b *Builder, found source.Table) source.Table {
	found.Columns, found.HasFractions = slices.Clone(found.Columns), false
	for i, column := range found.Columns {
		found.Columns[i].Name, found.Columns[i].Type = diag.Fold(column.Name), sqltype.Type(b.Target.StoredType(string(column.Type)))
	}
	return found
}

func hasNewRows(table *config.Table) plan.Fact {
	return plan.Fact{Kind: plan.HasNewRows, Table: table.Alias}
}

func hasLateRows(table *config.Table) plan.Fact {
	return plan.Fact{Kind: plan.HasLateRows, Table: table.Alias}
}
