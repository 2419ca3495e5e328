// Package sourcefile presents a table's CSV, JSON or Parquet files as a DuckDB view.
// DuckDB parses them; this package finds the header row, and checks what a parser can't.
package sourcefile

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/source"
)

// View is a table that was read from files.
type View struct {
	source.Table
	// Script is the statements with which a compiled script makes the view.
	Script []string
	// Files tells whether the rows are still those that were checked.
	Files    Stamps
	Warnings diag.Problems
}

// reader reads one table's files.
type reader struct {
	engine   *engine.Engine
	table    *config.Table
	folder   string          // where its files are, or "" for a single file
	aliases  []*config.Table // the config's entries for this source
	wanted   []string        // the columns that the config names
	orders   []string
	amounts  []string // the columns that a sum, min or max reads
	config   *config.Unification
	isSaid   map[string]bool // the topics of warnOnce
	warnings diag.Problems
}

func (r *reader) warn(format string, args ...any) { r.warnings.Add(r.table.At, "", format, args...) }

// warnOnce keeps a fault that many files share to one warning.
func (r *reader) warnOnce(topic, format string, args ...any) {
	if !r.isSaid[topic] {
		r.isSaid[topic] = true
		r.warn(format, args...)
	}
}

// Open makes the view for a table, or returns nil if the folder has no files for it.
func Open(ctx context.Context, duckDB *engine.Engine, dir string, u *config.Unification, table *config.Table) (*View, error) {
	r := newReader(duckDB, u, table)
	files, err := r.find(dir)
	if files == nil && err == nil {
		return nil, nil
	}
	if err != nil {
		return nil, diag.Errorf("%v", err)
	}
	view, err := r.view(ctx, files)
	if err != nil && ctx.Err() == nil {
		if changed := stampsOf(files).Check(); changed != nil {
			return nil, changed
		}
		return nil, diag.Errorf("%v", err)
	}
	return view, err
}

func newReader(duckDB *engine.Engine, u *config.Unification, table *config.Table) *reader {
	r := &reader{engine: duckDB, table: table, config: u, isSaid: map[string]bool{}}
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
	for _, s := range u.SourcesBy(config.Aggregate.ReadsNumbers) {
		if table.SameSource(s.Table) && !s.Path.IsSet() {
			r.amounts = append(r.amounts, s.Column.Name)
		}
	}
	return r
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, config.Column{Name: name}.Is)
}

// uses reports whether the config names a column, or its SQL may.
func (r *reader) uses(column string) bool {
	return hasName(r.wanted, column) || slices.ContainsFunc(r.aliases, func(table *config.Table) bool { return r.config.CodeMentions(table, column) })
}

// keyParts are those of all entries for the source, since load makes one table for them.
func (r *reader) keyParts() []config.Part {
	var parts []config.Part
	for _, table := range r.aliases {
		parts = append(parts, table.KeyParts()...)
	}
	return parts
}

func (r *reader) isKey(column string) bool {
	return slices.ContainsFunc(r.keyParts(), func(part config.Part) bool { return part.Column.Is(column) })
}

func (r *reader) isWholeKey(column string) bool {
	return slices.ContainsFunc(r.keyParts(), func(part config.Part) bool { return part.IsWholeColumn() && part.Column.Is(column) })
}

func (r *reader) isTime(column string) bool {
	return slices.ContainsFunc(r.aliases, func(table *config.Table) bool { return table.Time.Is(column) })
}
