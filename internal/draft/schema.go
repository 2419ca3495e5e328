package draft

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/source"
)

// InSchema finds the tables and views of a schema. On a server, the name may be CATALOG.SCHEMA.
func InSchema(ctx context.Context, e *engine.Engine, name string) (*Source, error) {
	schema, catalog := e.Schema(name), ""
	if outer, inner, isQualified := strings.Cut(name, "."); isQualified && !e.Embedded {
		isCatalog, err := e.HasCatalog(ctx, outer)
		if err != nil {
			return nil, err
		}
		if isCatalog {
			schema, catalog = layout.Schema{Catalog: outer, Name: inner}, outer
		}
	}
	listed, err := e.Tables(ctx, schema)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(listed))
	columns, err := e.Columns(ctx, schema, names)
	found := &Source{name: schema.Name, title: "schema " + name}
	for _, name := range names {
		if !isWritable(name) {
			found.leaveOut(name, "its name has a character that a config can't hold")
			continue
		}
		found.tables = append(found.tables, &table{
			catalog: catalog, database: schema.Name, name: name,
			source: source.Table{Catalog: schema.Catalog, Schema: schema.Name, Name: name, Columns: columns[name]},
		})
	}
	return found, err
}
