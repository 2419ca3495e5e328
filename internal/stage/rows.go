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

// namedColumns are those of a table's columns that the config names, and those that its SQL may name.
func namedColumns(b *Builder, table *config.Table, found source.Table) []string {
	var columns []string
	for _, named := range b.Config.NamedColumns(table) {
		column, exists := found.Column(named.Name)
		if exists && !slices.ContainsFunc(columns, named.Is) {
			columns = append(columns, column.Name)
		}
	}
	for _, column := range found.Columns {
		if b.Config.CodeMentions(table, column.Name) && !slices.Contains(columns, column.Name) {
			columns = append(columns, column.Name)
		}
	}
	return columns
}

func hasExpression(table *config.Table) bool {
	return slices.ContainsFunc(table.KeyParts(), func(part config.Part) bool { return part.Expression.SQL != "" })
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

func rereadsDays(table *config.Table) plan.Fact {
	return plan.Fact{Kind: plan.RereadsDays, Table: table.Alias}
}
