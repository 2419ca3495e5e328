package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/sqltype"
)

// Schema is a schema of the engine's own catalog. It names that catalog only where a name could be taken for one.
func (e *Engine) Schema(name string) layout.Schema {
	isName := func(catalog string) bool { return strings.EqualFold(catalog, name) }
	if e.Embedded && slices.ContainsFunc([]string{e.Catalog, layout.MemoryCatalog, "memory", "system", "temp"}, isName) {
		return layout.Schema{Catalog: e.Catalog, Name: name}
	}
	return layout.Schema{Name: name}
}

// Columns returns the columns of those of the tables that exist, by lower-case table name.
func (e *Engine) Columns(ctx context.Context, schema layout.Schema, tables []string) (map[string][]sqltype.Column, error) {
	type row struct {
		table, comment string
		position       int
		sqltype.Column
	}
	wanted := struct {
		Catalog, Schema string
		Tables          []string
	}{Catalog: schema.Catalog, Schema: strings.ToLower(schema.Name)}
	for _, table := range tables {
		wanted.Tables = append(wanted.Tables, strings.ToLower(table))
	}
	columns := map[string][]sqltype.Column{}
	if len(tables) == 0 {
		return columns, nil
	}
	rows, err := Collect(ctx, e, SQL(e.SQL.Render("catalog/columns", wanted)), func(r *row) []any {
		return []any{&r.table, &r.Name, &r.Type, &r.position, &r.comment}
	})
	slices.SortFunc(rows, func(a, b row) int { return a.position - b.position })
	for _, r := range rows {
		columns[r.table] = append(columns[r.table], r.WithComment(r.comment))
	}
	return columns, err
}

// Tables returns a schema's tables with their comments. Where a comment costs a query, only the wanted are read.
func (e *Engine) Tables(ctx context.Context, schema layout.Schema, wantComment func(table string) bool) (map[string]string, error) {
	type row struct{ name, comment string }
	names := struct{ Catalog, Schema string }{cmp.Or(schema.Catalog, e.Catalog), strings.ToLower(schema.Name)}
	rows, err := Collect(ctx, e, SQL(e.SQL.Render("catalog/tables", names)), func(r *row) []any { return []any{&r.name, &r.comment} })
	tables := map[string]string{}
	for _, r := range rows {
		if err == nil && !e.Target.Can.ListComments && wantComment(r.name) {
			r.comment, err = e.comment(ctx, schema.Table(r.name))
		}
		tables[r.name] = r.comment
	}
	return tables, err
}

func (e *Engine) comment(ctx context.Context, table string) (string, error) {
	definition, err := Value[string](ctx, e, SQL(e.SQL.Render("show create", table)))
	if err != nil && (strings.Contains(err.Error(), "does not exist") || strings.Contains(err.Error(), "is a view")) {
		return "", nil
	}
	_, comment, _ := strings.Cut(definition, "\nCOMMENT '")
	comment, _, _ = strings.Cut(comment, "\n")
	return strings.ReplaceAll(strings.TrimSuffix(comment, "'"), "''", "'"), err
}

// CreateSchema creates a schema if it is missing. Losing a race to create it is no error.
func (e *Engine) CreateSchema(ctx context.Context, schema layout.Schema, location string) error {
	exists := func() bool {
		names := struct{ Catalog, Schema string }{schema.Catalog, strings.ToLower(schema.Name)}
		count, _ := Value[int64](ctx, e, SQL(e.SQL.Render("count schemas", names))) // creating it will say what is wrong
		return count > 0
	}
	// A user may be allowed to write to a schema, yet not to create one.
	if !e.Embedded && exists() {
		return nil
	}
	err := e.Exec(ctx, SQL(e.SQL.Render("create schema", struct{ Schema, Location string }{schema.SQL(), location})))
	if err != nil && !e.Embedded && exists() {
		return nil
	}
	return err
}

// HasCatalog reports whether the engine knows a catalog.
func (e *Engine) HasCatalog(ctx context.Context, name string) (bool, error) {
	if e.Embedded {
		return strings.EqualFold(name, e.Catalog), nil
	}
	catalogs, err := e.pairs(ctx, "catalogs", 0)
	_, exists := catalogs[strings.ToLower(name)]
	return exists, err
}
