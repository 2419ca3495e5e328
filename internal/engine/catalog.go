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

// inSchema is the data of the templates that ask the catalog about a schema, or about some of its tables.
type inSchema struct {
	Catalog, Schema string
	Tables          []string
}

// Columns returns the columns of those of the tables that exist, by lower-case table name.
func (e *Engine) Columns(ctx context.Context, schema layout.Schema, tables []string) (map[string][]sqltype.Column, error) {
	type row struct {
		table, comment string
		position       int
		sqltype.Column
	}
	wanted := inSchema{Catalog: schema.Catalog, Schema: strings.ToLower(schema.Name)}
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

// Listed is a table or a view of a schema.
type Listed struct {
	IsView bool
	// Comment is "" if there is none, or if it has not been read.
	Comment string
}

// Tables lists a schema's tables and views by lower-case name, without their comments.
func (e *Engine) Tables(ctx context.Context, schema layout.Schema) (map[string]Listed, error) {
	type row struct {
		name   string
		isView bool
	}
	query := SQL(e.SQL.Render("catalog/tables", inSchema{Catalog: schema.Catalog, Schema: strings.ToLower(schema.Name)}))
	rows, err := Collect(ctx, e, query, func(r *row) []any { return []any{&r.name, &r.isView} })
	tables := map[string]Listed{}
	for _, r := range rows {
		tables[r.name] = Listed{IsView: r.isView}
	}
	return tables, err
}

// Comments reads the comments of all of a schema's tables at once. It returns nil where the engine or the user's rights don't allow that.
// Some catalogs give an empty comment for a table that they failed to load.
func (e *Engine) Comments(ctx context.Context, schema layout.Schema) (map[string]string, error) {
	if !e.Target.Can.ListComments || e.deniesSystemTables.Load() {
		return nil, nil
	}
	comments, err := e.pairs(ctx, e.SQL.Render("table comments", inSchema{Catalog: cmp.Or(schema.Catalog, e.Catalog), Schema: strings.ToLower(schema.Name)}), "comment")
	if IsRefusal(err) {
		return nil, nil
	}
	return comments, err
}

// Comment reads one table's comment from its definition. A view of a table that idunify built counts as having its comment.
func (e *Engine) Comment(ctx context.Context, schema layout.Schema, name string, isView bool) (string, error) {
	template := "show create table"
	if isView {
		template = "show create view"
	}
	definition, err := Value[string](ctx, e, SQL(e.SQL.Render(template, schema.Table(name))))
	switch {
	case HasName(err, "PERMISSION_DENIED"):
		return "", nil // the user owns what idunify builds
	case isView && layout.MentionsOwnTable(definition):
		return layout.Comment, nil
	}
	_, comment, _ := strings.Cut(definition, "\nCOMMENT '")
	comment, _, _ = strings.Cut(comment, "\n")
	return strings.ReplaceAll(strings.TrimSuffix(comment, "'"), "''", "'"), err
}

// HasCatalog reports whether the engine knows a catalog.
func (e *Engine) HasCatalog(ctx context.Context, name string) (bool, error) {
	if e.Embedded {
		return strings.EqualFold(name, e.Catalog), nil
	}
	catalogs, err := e.pairs(ctx, e.SQL.Render("show catalogs", nil), "")
	_, exists := catalogs[strings.ToLower(name)]
	return exists, err
}
