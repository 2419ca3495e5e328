// Package discover finds a config's sources on an engine or in files, and checks their columns.
package discover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/script"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sourcefile"
	"github.com/idunify/idunify/internal/store"
)

// Found is what was learnt of the sources.
type Found struct {
	Tables source.Tables
	// Views are the statements with which a script presents files as tables.
	Views []string
	// Files are the files behind the views, as they were before they were read.
	Files    sourcefile.Stamps
	Warnings diag.Problems
}

// Site is what compiling for the engine, and for one of its output schemas, needs to know.
func (f Found) Site(ctx context.Context, e *engine.Engine, u *config.Unification, schema string) (script.Site, error) {
	record, err := store.New(e, e.Schema(schema)).LookUpForgotten(ctx)
	if engine.HasName(err, "PERMISSION_DENIED") {
		err = nil // a script fails where it finds a record that it doesn't know
	}
	return script.Site{
		Config: u, Target: e.Target, Sources: f.Tables, Views: f.Views, Schema: e.Schema, Forgotten: map[string]forgotten.Record{schema: record},
	}, err
}

// Sources looks up the tables that some id has. An embedded engine looks in the folder first.
// A missing table or a wrong column gives diag.Problems.
func Sources(ctx context.Context, e *engine.Engine, u *config.Unification, dir string) (Found, error) {
	return SomeSources(ctx, e, u, dir, u.SourceTables()...)
}

// SomeSources is like Sources, for the tables that are given.
func SomeSources(ctx context.Context, e *engine.Engine, u *config.Unification, dir string, tables ...*config.Table) (Found, error) {
	found := Found{Tables: source.Tables{}}
	var problems diag.Problems
	schemas := map[layout.Schema][]*config.Table{}
	for _, table := range tables {
		var view *sourcefile.View
		var err error
		if e.Embedded {
			view, err = sourcefile.Open(ctx, e, dir, u, table)
		}
		var bad diag.Problems
		switch {
		case errors.As(err, &bad):
			problems.Append(bad...)
		case err != nil:
			return Found{}, err
		case view != nil:
			found.Tables[table], found.Views = view.Table, append(found.Views, view.Script...)
			found.Files = append(found.Files, view.Files...)
			found.Warnings.Append(view.Warnings...)
		default:
			schema := SchemaOf(e, table)
			schemas[schema] = append(schemas[schema], table)
		}
	}
	for schema, tables := range schemas {
		missing, err := lookUp(ctx, e, schema, tables, found.Tables)
		if err != nil {
			return Found{}, err
		}
		for _, table := range missing {
			problems.Add(table.At, missingFix(ctx, e, schema, table, dir), "there is no source table %s.%s", table.Database, table.Name)
		}
	}
	if found.Views != nil {
		found.Views = append([]string{e.SQL.Render("utc session", nil)}, found.Views...)
	}
	if err := checkPartitionFilters(ctx, e, u, found.Tables, &problems); err != nil {
		return Found{}, err
	}
	if err := checkCode(ctx, e, u, found.Tables, &problems); err != nil {
		return Found{}, err
	}
	warnings, wrong := found.Tables.Check(u, e.Target)
	found.Warnings.Append(warnings...)
	problems.Append(wrong...)
	return found, problems.Err()
}

// SchemaOf is where an engine holds a source table. An embedded one has no catalog but its own.
func SchemaOf(e *engine.Engine, table *config.Table) layout.Schema {
	if e.Embedded || table.Catalog == "" {
		return e.Schema(table.Database)
	}
	return layout.Schema{Catalog: table.Catalog, Name: table.Database}
}

// lookUp adds the tables of one schema to found, and returns those that are missing.
func lookUp(ctx context.Context, e *engine.Engine, schema layout.Schema, tables []*config.Table, found source.Tables) ([]*config.Table, error) {
	if schema.Catalog != "" && schema.Catalog != e.Catalog {
		if exists, err := e.HasCatalog(ctx, schema.Catalog); !exists {
			return tables, err
		}
	}
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	columns, err := e.Columns(ctx, schema, names)
	var missing []*config.Table
	for _, table := range tables {
		if own := columns[strings.ToLower(table.Name)]; own != nil {
			found[table] = source.Table{Catalog: schema.Catalog, Schema: schema.Name, Name: table.Name, Columns: own}
		} else {
			missing = append(missing, table)
		}
	}
	return missing, err
}

// checkPartitionFilters finds the tables that a server refuses to read whole.
func checkPartitionFilters(ctx context.Context, e *engine.Engine, u *config.Unification, found source.Tables, problems *diag.Problems) error {
	for _, table := range u.Tables {
		property := cmp.Or(table.Catalog, e.Catalog) + ".query_partition_filter_required"
		if _, exists := found[table]; !exists || e.Session[property] != "true" {
			continue
		}
		_, err := engine.Value[int](ctx, e, engine.SQL(e.SQL.Render("first row that counts", struct{ Table, Condition string }{found[table].SQL(), cmp.Or(table.Where.SQL, "true")})))
		if engine.HasName(err, "QUERY_REJECTED") {
			problems.Add(table.At, "pass --session "+property+"=false, or give the table a where on its partition column",
				"the server reads table %q only with a filter on a partition column, and a run needs all of its rows", table.Name)
		} else if err != nil && !engine.IsRefusal(err) { // a faulty where has an error of its own
			return err
		}
	}
	return nil
}

func missingFix(ctx context.Context, e *engine.Engine, schema layout.Schema, table *config.Table, dir string) string {
	others, _ := e.Tables(ctx, schema) // the hint is optional
	if similar, ok := diag.Closest(table.Name, slices.Sorted(maps.Keys(others))); ok {
		return fmt.Sprintf("did you mean %q?", similar)
	}
	if e.Embedded {
		return fmt.Sprintf("put %s.csv (or .tsv, .jsonl, .ndjson, .json, .parquet) in %s, or name its folder with --data", table.Name, dir)
	}
	return fmt.Sprintf("check the name and your access to catalog %q, or create it with `idunify load`", cmp.Or(schema.Catalog, e.Catalog))
}
