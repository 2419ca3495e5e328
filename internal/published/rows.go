package published

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// KeyedRows is the data of the templates that read the key values of an enriched table's rows.
type KeyedRows struct {
	Source string
	Time   keyexpr.Cell
	// Values are the row's key values before their keys' filters, as the "one array" template takes them.
	Values struct{ Scalars, Arrays []string }
}

// ReadKeyedRows reads a table as the result's id does, or as one of its ancestors. Keys have the result's numbers.
func (r *Result) ReadKeyedRows(ctx context.Context, id *config.ID, table *config.Table) (KeyedRows, error) {
	var names []string
	for _, part := range table.KeyParts() {
		if part.Column.Name != "" {
			names = append(names, part.Column.Name)
		}
	}
	found, err := r.Enriched(table, names...)
	if err != nil {
		return KeyedRows{}, err
	}
	found.ExpressionTypes, err = r.expressionTypes(ctx, table, found)
	if err != nil {
		return KeyedRows{}, err
	}
	reader := keyexpr.Reader{SQL: r.Engine.SQL}
	rows := KeyedRows{Source: found.SQL(), Time: reader.TimeOf(table, found)}
	for _, column := range reader.Columns(id, table, found) {
		values := reader.UntestedValues(column, r.KeyNumber(column.Key))
		if column.IsArray {
			rows.Values.Arrays = append(rows.Values.Arrays, r.Engine.SQL.Render("array or none", values))
		} else {
			rows.Values.Scalars = append(rows.Values.Scalars, values)
		}
	}
	return rows, nil
}

func (r *Result) expressionTypes(ctx context.Context, table *config.Table, enriched source.Table) (map[string]sqltype.Type, error) {
	types := map[string]sqltype.Type{}
	for _, part := range table.KeyParts() {
		if part.Expression.SQL == "" {
			continue
		}
		found, err := Ask(ctx, r, "select type of code", struct{ Code, Table string }{part.Expression.Bracketed(), enriched.SQL()},
			func(typ *sqltype.Type) []any { return []any{typ} })
		if err != nil {
			return nil, err
		}
		types[part.Expression.SQL] = found[0]
	}
	return types, nil
}
