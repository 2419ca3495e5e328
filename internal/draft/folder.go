package draft

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sourcefile"
	"github.com/idunify/idunify/internal/sqltype"
)

// SchemaFile is the JSON Schema that a drafted config names. It is never taken for a table.
const SchemaFile = "unify.schema.json"

// InFolder finds the tables among a folder's files, and opens them in DuckDB.
func InFolder(ctx context.Context, duckDB *engine.Engine, dir string) (*Source, error) {
	entries, others, err := sourcefile.List(dir)
	if err != nil {
		return nil, diag.Errorf("%v", err)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	f := folder{Source: &Source{name: filepath.Base(absolute), title: dir}, duckDB: duckDB, dir: dir}
	// A database that is named like a folder would be looked for in there.
	isTaken := map[string]bool{}
	for _, entry := range entries {
		isTaken[diag.Fold(entry.Name)] = entry.IsFolder
	}
	database := query.Unique(identifier(f.name, "sources"), isTaken)
	for _, entry := range entries {
		inner := f.tablesIn(ctx, entry)
		for _, table := range inner {
			f.add(ctx, entry.Name, table.Name)
		}
		if inner == nil && entry.Name+".json" != SchemaFile {
			f.add(ctx, database, entry.Name)
		}
	}
	for _, name := range where(others, otherData.MatchString) {
		f.leaveOut(name, "only CSV, TSV, JSON and Parquet files are read; export it as one of those")
	}
	return f.Source, ctx.Err()
}

var otherData = regexp.MustCompile(`(?i)\.(xlsx?|ods|txt|avro|orc|zip|xml)$`)

type folder struct {
	*Source
	duckDB *engine.Engine
	dir    string
	views  int
}

func (f *folder) open(ctx context.Context, database, name string) (*sourcefile.View, error) {
	f.views++
	view, err := sourcefile.OpenWithoutConfig(ctx, f.duckDB, f.dir, &config.Table{Database: database, Name: name, Alias: fmt.Sprint("table ", f.views)})
	if view == nil && err == nil {
		return nil, fmt.Errorf("%s is gone", name)
	}
	return view, err
}

func (f *folder) add(ctx context.Context, database, name string) {
	if !isWritable(database + name) {
		f.leaveOut(name, "its name has a character that a config can't hold")
		return
	}
	view, err := f.open(ctx, database, name)
	if err != nil {
		f.leaveOut(name, "it can't be read: "+err.Error())
		return
	}
	f.tables = append(f.tables, &table{database: database, name: name, source: view.Table, isFiles: true})
}

var serial = regexp.MustCompile(`(?i)[0-9a-f]*[0-9][0-9a-f]*|[0-9a-f]{4,}-|=.*`)

// tablesIn returns the entries of a folder that is a database, and nil for a file or for a folder of one table's parts.
// Parts have names that differ only in numbers, or else much the same columns.
func (f *folder) tablesIn(ctx context.Context, entry sourcefile.Entry) []sourcefile.Entry {
	if !entry.IsFolder {
		return nil
	}
	inner, _, _ := sourcefile.List(filepath.Join(f.dir, entry.Name)) // opening it as a table reports the error
	stem := func(e sourcefile.Entry) string { return serial.ReplaceAllString(e.Name, "") }
	unlike := slices.CompactFunc(slices.Clone(inner), func(a, b sourcefile.Entry) bool { return stem(a) == stem(b) })
	isLog := func(e sourcefile.Entry) bool {
		return e.Name == "metadata" || strings.Contains(strings.ToLower(e.Name), "manifest")
	}
	unlike = slices.DeleteFunc(unlike, isLog)
	if len(unlike) < 2 {
		return nil
	}
	var first []sqltype.Column
	for _, e := range unlike[:min(len(unlike), 5)] {
		view, err := f.open(ctx, entry.Name, e.Name)
		switch {
		case err != nil:
			return inner
		case first == nil:
			first = view.Columns
		case !areAlike(first, view.Columns):
			return inner
		}
	}
	return nil
}

func areAlike(some, others []sqltype.Column) bool {
	common := where(some, func(column sqltype.Column) bool {
		_, isInBoth := sqltype.Find(others, column.Name)
		return isInBoth
	})
	return share(len(common), max(len(some), len(others))) >= 0.8
}
