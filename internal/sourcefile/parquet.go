package sourcefile

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sqltype"
)

// fileValue is a text that was found in a file.
type fileValue struct{ path, value string }

func (r *reader) fileValues(ctx context.Context, query string) ([]fileValue, error) {
	return engine.Collect(ctx, r.engine, engine.SQL(query), func(v *fileValue) []any { return []any{&v.path, &v.value} })
}

// parquetParts makes a part for each schema.
func (r *reader) parquetParts(ctx context.Context, files []file) ([]*part, error) {
	schemas, err := r.parquetSchemas(ctx, files)
	if err != nil {
		return nil, err
	}
	var parts grouping
	for _, f := range files {
		parts.add(f, schemas[f.path].value)
	}
	for _, p := range parts.parts {
		p.scan = func(paths string) string { return r.engine.SQL.Render("parquet rows", paths) }
		p.misfits = func(paths string) string { return r.engine.SQL.Render("parquet misfits", paths) }
		err := tryFiles(ctx, p.files[:1], func(files []file) (err error) {
			p.columns, err = r.describe(ctx, r.engine.SQL.Render("without file", p.scan(r.paths(files))))
			return err
		})
		if err != nil {
			return nil, err
		}
		if err := r.readFractionalTypes(ctx, p); err != nil {
			return nil, err
		}
	}
	return parts.parts, nil
}

// parquetSchemas gives a digest of each file's schema, by path.
func (r *reader) parquetSchemas(ctx context.Context, files []file) (map[string]fileValue, error) {
	schemas := map[string]fileValue{}
	if len(files) == 1 {
		return schemas, nil
	}
	return schemas, tryFiles(ctx, files, func(files []file) error {
		found, err := r.fileValues(ctx, r.engine.SQL.Render("parquet schemas", r.paths(files)))
		for _, schema := range found {
			schemas[filepath.Clean(schema.path)] = schema
		}
		return err
	})
}

// readFractionalTypes reads the keys and times that are stored as doubles or decimals.
func (r *reader) readFractionalTypes(ctx context.Context, p *part) error {
	for _, column := range p.columns {
		switch kind := column.Type.Kind(); {
		case kind != sqltype.Float && kind != sqltype.Decimal:
		case r.isTime(column.Name) && column.Type.Lower() != "float":
			p.convert("cast cell", column.Name, sqltype.Varchar)
		case r.isWholeKey(column.Name) && !column.Type.IsKey():
			if err := r.checkWholeNumbers(ctx, p, column); err != nil {
				return err
			}
			p.convert("whole number cell", column.Name, sqltype.Bigint)
		}
	}
	return nil
}

// checkWholeNumbers refuses a key column with a number that has a fraction, or that its type may have rounded.
func (r *reader) checkWholeNumbers(ctx context.Context, p *part, column sqltype.Column) error {
	limit := int64(1) << 53
	if column.Type.Lower() == "float" {
		limit = 1 << 24
	}
	var inexact []fileValue
	err := tryFiles(ctx, p.files, func(files []file) (err error) {
		inexact, err = r.fileValues(ctx, r.engine.SQL.Render("inexact number", struct {
			columnQuery
			Limit int64
		}{columnQuery{column.Name, p.scan(r.paths(files))}, limit}))
		return err
	})
	if err != nil || inexact == nil {
		return err
	}
	return fmt.Errorf("%s: key column %q is %s and holds %s, which is not a whole number below %d, so it may be rounded and join strangers; "+
		"export the column as text, or to take it as it is write expression: 'CAST(%s AS VARCHAR)' in place of column",
		inexact[0].path, column.Name, column.Type.Lower(), inexact[0].value, limit, dialect.Identifier(column.Name))
}
