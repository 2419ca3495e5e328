package discover

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// checkSums refuses a sum over anything but numbers. It reads a text column, to name a value that is in the way.
func checkSums(ctx context.Context, e *engine.Engine, u *config.Unification, found source.Tables, problems *diag.Problems) error {
	for _, s := range u.SummedSources() {
		table, isFound := found[s.Table]
		column, exists := table.Column(s.Column.Name)
		if !isFound || !exists || column.NumberType() != "" {
			continue
		}
		if column.Type.Kind() != sqltype.Text {
			problems.Add(s.Column.At, "", "column %q of table %q is %s, which can't be summed", column.Name, s.Table.Name, column.Type.Lower())
			continue
		}
		text := e.SQL.Render("text", keyexpr.CellOf(column))
		value, err := engine.Value[string](ctx, e, engine.SQL(e.SQL.Render("a text that is no number", struct{ Text, Table string }{text, table.SQL()})))
		if err != nil {
			return err
		}
		fix := "cast it to a decimal in a view; if `idunify load` made the table, load it again with this config"
		if table.Catalog == layout.MemoryCatalog {
			fix = "write every cell like 1234.5, or leave it empty"
		}
		problems.Add(s.Column.At, fix, "column %q of table %q is text, such as %q, which can't be summed", column.Name, s.Table.Name, diag.Shortened(value))
	}
	return nil
}
