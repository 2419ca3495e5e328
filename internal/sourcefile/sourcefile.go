// Package sourcefile presents a table's CSV, JSON Lines or Parquet files as a DuckDB view.
// DuckDB parses them; this package finds the header row, and checks what a parser can't.
package sourcefile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// View is a table that was read from files.
type View struct {
	source.Table
	// Definition is the statement that made the view.
	Definition string
	Warnings   diag.Problems
}

// reader reads one table's files.
type reader struct {
	engine      *engine.Engine
	table       *config.Table
	aliases     []*config.Table // the config's entries for this source
	wanted      []string        // the columns that the config names
	orders      []string
	partitioned bool
	warnings    diag.Problems
}

func (r *reader) warn(format string, args ...any) { r.warnings.Add(r.table.At, "", format, args...) }

// Open makes the view for a table, or returns nil if the folder has no files for it.
func Open(ctx context.Context, duckDB *engine.Engine, dir string, u *config.Unification, table *config.Table) (*View, error) {
	r := newReader(duckDB, u, table)
	files, err := r.find(dir)
	if files == nil && err == nil {
		return nil, nil
	}
	var view *View
	if err == nil {
		view, err = r.view(ctx, files)
	}
	if err != nil && ctx.Err() == nil {
		return nil, diag.Errorf("%v", err)
	}
	return view, err
}

func newReader(duckDB *engine.Engine, u *config.Unification, table *config.Table) *reader {
	r := &reader{engine: duckDB, table: table}
	for _, other := range slices.Concat(u.Tables, u.Unused) {
		if !table.SameSource(other) {
			continue
		}
		r.aliases = append(r.aliases, other)
		for _, column := range u.NamedColumns(other) {
			if !slices.ContainsFunc(r.wanted, column.Is) {
				r.wanted = append(r.wanted, column.Name)
			}
		}
	}
	for _, s := range u.Sources() {
		if table.SameSource(s.Table) && s.OrderBy.Name != "" {
			r.orders = append(r.orders, s.OrderBy.Name)
		}
	}
	return r
}

// part is a query for the rows of one CSV file, or of all the files of another format.
type part struct {
	name, rows string
	isText     bool
}

func (r *reader) parts(ctx context.Context, files []file) ([]part, error) {
	var parts []part
	var paths []string
	for _, f := range files {
		if paths = append(paths, f.pattern()); f.family() != files[0].family() {
			return nil, fmt.Errorf("%s and %s are of different formats; keep one format in a table's folder", files[0].path, f.path)
		}
		if f.family() == "csv" {
			rows, err := r.readCSV(f)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", f.path, explainCSV(err))
			}
			parts = append(parts, part{f.path, rows, true})
		}
	}
	name := files[0].path
	if len(files) > 1 {
		name += " and the files beside it"
	}
	switch files[0].format {
	case "parquet":
		return []part{{name: name, rows: r.engine.SQL.Render("read parquet", struct {
			Paths       []string
			Partitioned bool
		}{paths, r.partitioned})}}, nil
	case "jsonl":
		rows, err := r.readJSON(ctx, files, paths)
		if err != nil && csvErrorLine.MatchString(err.Error()) {
			err = fmt.Errorf("%s: %w", name, explainCSV(err))
		}
		return []part{{name, rows, true}}, err
	}
	return parts, nil
}

func (f file) family() string {
	if f.format == "tsv" {
		return "csv"
	}
	return f.format
}

func (r *reader) view(ctx context.Context, files []file) (*View, error) {
	parts, err := r.parts(ctx, files)
	if err != nil {
		return nil, err
	}
	var queries []string
	var first []sqltype.Column
	orders := map[string]sqltype.Column{}
	for i, p := range parts {
		columns, err := r.describe(ctx, p.rows)
		if i == 0 {
			first = columns
		}
		if err = errors.Join(err, r.sameColumns(columns, first, parts[0].name)); err == nil {
			err = r.survey(ctx, p, columns, orders)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, explainCSV(err))
		}
		queries = append(queries, p.rows)
	}
	view := &View{Table: source.Table{Catalog: layout.MemoryCatalog, Schema: "main", Name: "source of " + r.table.Alias}}
	view.Definition = r.engine.SQL.Render("files/view", struct {
		View, Rows string
		Times      []timeColumn
	}{view.SQL(), r.engine.SQL.Render("union by name", queries), r.textTimes(first)})
	if err := r.engine.Exec(ctx, engine.SQL(view.Definition)); err != nil {
		return nil, err
	}
	if view.Columns, err = r.describe(ctx, r.engine.SQL.Render("all", view.SQL())); err != nil {
		return nil, err
	}
	for i, column := range view.Columns {
		if order := orders[diag.Fold(column.Name)]; column.Type.Kind() == sqltype.Text && order.TextOrder != sqltype.AsText {
			view.Columns[i].TextOrder, view.Columns[i].HasFraction = order.TextOrder, order.HasFraction
		}
	}
	view.Warnings = r.warnings
	return view, nil
}

func (r *reader) describe(ctx context.Context, rows string) ([]sqltype.Column, error) {
	return engine.Collect(ctx, r.engine, engine.SQL(r.engine.SQL.Render("describe", rows)),
		func(c *sqltype.Column) []any { return []any{&c.Name, &c.Type} })
}

// sameColumns keeps a file of a folder from lacking a key in silence.
func (r *reader) sameColumns(columns, first []sqltype.Column, firstName string) error {
	for _, name := range r.wanted {
		_, here := sqltype.Find(columns, name)
		if _, there := sqltype.Find(first, name); here != there && columns != nil {
			return fmt.Errorf("only one of this file and %s has the column %q; give all files of a table the same header", firstName, name)
		}
	}
	return nil
}
