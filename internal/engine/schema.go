package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/idunify/idunify/internal/layout"
)

func (e *Engine) hasSchema(ctx context.Context, schema layout.Schema) (bool, error) {
	count, err := Value[int64](ctx, e, SQL(e.SQL.Render("count schemas", inSchema{Catalog: schema.Catalog, Schema: strings.ToLower(schema.Name)})))
	return count > 0, err
}

// CreateSchema creates a schema if it is missing, and reports whether it was. Losing a race to create it is no error.
// An empty schema that has no location is made anew with the given one, since on Glue it could never hold a table.
func (e *Engine) CreateSchema(ctx context.Context, schema layout.Schema, location string) (isNew bool, err error) {
	create := SQL(e.SQL.Render("create schema", struct{ Schema, Location string }{schema.SQL(), location}))
	if e.Embedded {
		return false, e.Exec(ctx, create)
	}
	// A user may be allowed to write to a schema, yet not to create one.
	exists, err := e.hasSchema(ctx, schema)
	if err != nil {
		return false, err
	}
	if exists && (location == "" || !e.lacksLocation(ctx, schema) || !e.DropEmptySchema(ctx, schema)) {
		return false, nil
	}
	failure := e.Exec(ctx, create)
	if failure == nil {
		return true, nil
	}
	if exists, _ := e.hasSchema(ctx, schema); exists {
		return false, nil
	}
	return false, fmt.Errorf("creating schema %s: %w", schema.Name, failure)
}

func (e *Engine) lacksLocation(ctx context.Context, schema layout.Schema) bool {
	definition, err := Value[string](ctx, e, SQL(e.SQL.Render("show create schema", schema.SQL())))
	return err == nil && !strings.Contains(definition, "location = ")
}

// DropEmptySchema reports whether it has dropped the schema. The engine refuses to drop one that has tables.
func (e *Engine) DropEmptySchema(ctx context.Context, schema layout.Schema) bool {
	return e.Exec(ctx, SQL(e.SQL.Render("drop schema", schema.SQL()))) == nil
}

// ExplainFailedCreate adds advice to the failure to create a schema's first table. A schema that was just made for it is dropped again.
func (e *Engine) ExplainFailedCreate(ctx context.Context, schema layout.Schema, isNew bool, failure error) error {
	advice := ""
	switch {
	case e.Embedded || IsTransient(failure) || ctx.Err() != nil:
		return failure
	case HasName(failure, "PERMISSION_DENIED"):
		advice = "\nThe user must own the schema, and be allowed to create tables in it"
	case e.lacksLocation(ctx, schema):
		advice = "\nThe schema has no location, and on an object store it needs one: pass --location, such as s3://bucket/" + schema.Name
	}
	if isNew {
		e.DropEmptySchema(ctx, schema)
	}
	return fmt.Errorf("no table can be created in schema %s: %w%s", schema.Name, failure, advice)
}
