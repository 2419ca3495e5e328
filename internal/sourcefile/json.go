package sourcefile

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/engine"
)

// jsonColumn is a column with the fields that spell its name, by position from 1.
type jsonColumn struct {
	Name  string
	Cells []int
	types []string
}

// Type is bigint for integers alone, and text for a mix, so that no value is retyped.
func (c jsonColumn) Type() string {
	only := func(allowed ...string) bool {
		return c.types != nil && !slices.ContainsFunc(c.types, func(typ string) bool { return !slices.Contains(allowed, typ) })
	}
	switch {
	case only("BIGINT"):
		return "BIGINT"
	case only("DOUBLE"):
		return "DOUBLE"
	case only("BOOLEAN"):
		return "BOOLEAN"
	}
	return "VARCHAR"
}

func (r *reader) readJSON(ctx context.Context, files []file, paths []string) (string, error) {
	for _, f := range files {
		if _, err := f.head(); err != nil {
			return "", fmt.Errorf("%s: %w", f.path, err)
		}
	}
	type field struct {
		name  string
		types sql.NullString
		place int
	}
	fields, err := engine.Collect(ctx, r.engine, engine.SQL(r.engine.SQL.Render("json fields", paths)),
		func(f *field) []any { return []any{&f.name, &f.types, &f.place} })
	if err != nil || fields == nil {
		return r.engine.SQL.Render("no rows", r.wanted), err
	}
	data := struct {
		Paths, Pointers []string
		Columns         []jsonColumn
	}{Paths: paths}
	for i, f := range fields {
		data.Pointers = append(data.Pointers, "/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(f.name))
		at := slices.IndexFunc(data.Columns, func(column jsonColumn) bool { return sameName(column.Name, f.name) })
		if at < 0 {
			at, data.Columns = len(data.Columns), append(data.Columns, jsonColumn{Name: cmp.Or(r.columnName(f.name), fmt.Sprint("column_", i+1))})
		}
		column := &data.Columns[at]
		column.Cells, column.types = append(column.Cells, i+1), append(column.types, strings.Fields(f.types.String)...)
	}
	return r.engine.SQL.Render("read json", data), nil
}
