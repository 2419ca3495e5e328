package published

import (
	"context"
	"fmt"
	"maps"
	"slices"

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

// canLink reports whether a row can hold two values.
func (rows KeyedRows) canLink() bool {
	return len(rows.Values.Scalars) > 1 || rows.Values.Arrays != nil
}

// ReadKeyedRows reads a table as the result's id does, or as one of its ancestors. Keys have the result's numbers.
func (r *Result) ReadKeyedRows(ctx context.Context, id *config.ID, table *config.Table) (KeyedRows, error) {
	return r.readKeyedRows(ctx, id, table, func(keyexpr.Column) []string { return nil })
}

// LinkingRows is the data of the template "values beside members".
type LinkingRows struct {
	KeyedRows
	Graph, Blocked, IDColumn string
	// OnlyID, if set, leaves out the rows that have another id.
	OnlyID string
}

// ReadLinkingRows reads one of the id's own tables, to find the values that counted in its rows.
func (r *Result) ReadLinkingRows(ctx context.Context, table *config.Table) (LinkingRows, error) {
	keyed, err := r.readKeyedRows(ctx, r.ID, table, r.validElsewhere)
	rows := LinkingRows{KeyedRows: keyed, Graph: r.Graph, IDColumn: r.Name}
	if r.Has(r.Output(config.BlockedKeys)) && len(r.Parents) > 0 {
		rows.Blocked = r.Table(config.BlockedKeys)
	}
	return rows, err
}

// validElsewhere lists the key values that are invalid after a column's steps, but that a column with other steps may have put into the graph.
// Any other value of the graph passes the column's filter.
func (r *Result) validElsewhere(column keyexpr.Column) []string {
	invalid := map[string]bool{}
	for _, table := range r.AllTables {
		for _, other := range table.KeyColumns {
			if other.Key != column.Key {
				continue
			}
			for _, text := range column.Filter.InvalidTexts {
				if _, isListed := slices.BinarySearch(other.Filter.InvalidTexts, text); !isListed {
					invalid[fmt.Sprintf("%02d%s", r.KeyNumber(column.Key), text)] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(invalid))
}

func (r *Result) readKeyedRows(ctx context.Context, id *config.ID, table *config.Table, leftOut func(keyexpr.Column) []string) (KeyedRows, error) {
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
		values, isArray := reader.UntestedValues(column, r.KeyNumber(column.Key)), column.IsArray
		if keyValues := leftOut(column); keyValues != nil {
			values, isArray = r.Engine.SQL.Render("without key values", struct {
				Values    string
				IsArray   bool
				KeyValues []string
			}{values, isArray, keyValues}), true
		}
		if isArray {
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
