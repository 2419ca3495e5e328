// Package published reads the tables that a run left, for the commands that look at a result.
package published

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// StaleError says that the published tables can't answer until the config is run.
type StaleError struct{ Reason string }

func (e *StaleError) Error() string { return e.Reason }

// Missing is the error for an output that no run has published.
func Missing(table string) error { return &StaleError{fmt.Sprintf("there is no table %s yet", table)} }

// Result is one id's published tables. Its fields are also the data of the templates that read them.
type Result struct {
	*config.ID
	Engine        *engine.Engine
	Schema        layout.Schema
	Graph, Lookup string
	// TrustEnrichedIDs lets Groups read only the rows that have a group's id, which is far quicker on a large table.
	// Set it only if no append-only or partial run has left stale ids.
	TrustEnrichedIDs bool

	columns map[string][]sqltype.Column
}

// Open checks that an id is published, with the keys that the config gives it now.
func Open(ctx context.Context, e *engine.Engine, schema layout.Schema, id *config.ID) (*Result, error) {
	r := &Result{ID: id, Engine: e, Schema: schema}
	r.Graph, r.Lookup = r.Table(config.Graph), r.Table(config.Lookup)
	var names []string
	for _, each := range config.ParentsFirst(id) {
		names = append(names, each.Outputs()...)
	}
	for _, table := range id.AllTables {
		names = append(names, table.Enriched())
	}
	var err error
	r.columns, err = e.Columns(ctx, schema, names)
	if err != nil {
		return nil, err
	}
	for _, output := range []config.Output{config.Lookup, config.Graph, config.KeyList} {
		if !r.Has(id.Output(output)) {
			return nil, Missing(id.Output(output))
		}
	}
	stored, err := Ask(ctx, r, "explain/keys", r.Table(config.KeyList), func(name *string) []any { return []any{name} })
	if err == nil && !slices.EqualFunc(stored, id.Keys, func(name string, key *config.Key) bool { return name == key.Name }) {
		return nil, &StaleError{fmt.Sprintf("%s was published with other keys (%s)", id.Name, strings.Join(stored, ", "))}
	}
	return r, err
}

// Has reports whether a table of the id or of its ancestors exists.
func (r *Result) Has(table string) bool { return r.columns[table] != nil }

// HasColumn reports whether one of the id's tables has a column.
func (r *Result) HasColumn(output config.Output, column string) bool {
	_, has := sqltype.Find(r.columns[r.Output(output)], column)
	return has
}

// Table is the quoted name of one of the id's tables.
func (r *Result) Table(output config.Output) string { return r.Schema.Table(r.Output(output)) }

// Enriched is a table's rows as the last run saw them. It must have the columns that are named.
func (r *Result) Enriched(table *config.Table, columns ...string) (source.Table, error) {
	found := source.Table{Catalog: r.Schema.Catalog, Schema: r.Schema.Name, Name: table.Enriched(), Columns: r.columns[table.Enriched()]}
	if found.Columns == nil {
		return found, Missing(found.Name)
	}
	for _, name := range columns {
		if _, exists := found.Column(name); !exists {
			return found, &StaleError{fmt.Sprintf("%s has no column %s yet", found.Name, name)}
		}
	}
	return found, nil
}

// Ask returns the rows of a template's query.
func Ask[D, T any](ctx context.Context, r *Result, template string, data D, fields func(*T) []any) ([]T, error) {
	return engine.Collect(ctx, r.Engine, engine.SQL(r.Engine.SQL.Render(template, data)), fields)
}
