package store

import (
	"context"
	"fmt"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// ReadForgotten reads the record of erased people, if the listing has one.
func (s Store) ReadForgotten(ctx context.Context, listing Listing) (forgotten.Record, error) {
	if !listing.Has(layout.ForgottenTable) {
		return forgotten.Record{}, nil
	}
	type row struct {
		forgotten.Class
		salt    string
		entries int64
	}
	table := s.Schema.Table(layout.ForgottenTable)
	rows, err := engine.Collect(ctx, s.Engine, s.Statement(plan.PrepareTask, s.Engine.SQL.Render("classes of record", table)), func(r *row) []any {
		return []any{&r.Key, &r.Steps, &r.Kind, &r.salt, &r.entries}
	})
	if err != nil {
		return forgotten.Record{}, fmt.Errorf("reading who is forgotten from %s: %w", table, err)
	}
	var record forgotten.Record
	for _, row := range rows {
		if record.Salt != "" && record.Salt != row.salt {
			return forgotten.Record{}, fmt.Errorf("%s is damaged: its rows have different salts", table)
		}
		record.Classes, record.Salt, record.Entries = append(record.Classes, row.Class), row.salt, record.Entries+row.entries
	}
	return record.With(nil), nil
}

// LookUpForgotten is like ReadForgotten, and lists the schema itself.
func (s Store) LookUpForgotten(ctx context.Context) (forgotten.Record, error) {
	listing, err := s.List(ctx)
	if err != nil {
		return forgotten.Record{}, err
	}
	return s.ReadForgotten(ctx, listing)
}

// SchemasWithRecord names the catalog's schemas that have a record of erased people, as far as the user may see them.
func (s Store) SchemasWithRecord(ctx context.Context) ([]string, error) {
	query := s.Engine.SQL.Render("schemas with a record", struct{ Catalog, Table string }{s.Schema.Catalog, layout.ForgottenTable})
	return engine.Collect(ctx, s.Engine, s.Statement(plan.PrepareTask, query), func(schema *string) []any { return []any{schema} })
}
