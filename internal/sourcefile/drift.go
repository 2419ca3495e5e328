package sourcefile

import (
	"context"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sqltype"
)

// holder is a column as one part has it.
type holder struct {
	*part
	sqltype.Column
}

// reconcile makes the parts fit one table, or names the file that does not.
func (r *reader) reconcile(ctx context.Context, parts []*part) error {
	var keys []string
	holders := map[string][]holder{}
	for _, p := range parts {
		for _, column := range p.columns {
			key := diag.Fold(column.Name)
			if holders[key] == nil {
				keys = append(keys, key)
			}
			holders[key] = append(holders[key], holder{p, column})
		}
	}
	for _, key := range keys {
		if err := r.checkPresence(parts, holders[key][0]); err != nil {
			return err
		}
		if err := r.unifyTypes(ctx, holders[key]); err != nil {
			return err
		}
	}
	return nil
}

// has reports whether a file has a column. A JSON file without rows lacks none.
func (p *part) has(f file, name string) bool {
	if column, ok := sqltype.Find(p.columns, name); !ok || p.fields[f.path] == nil || p.isPartition(column.Name) {
		return ok
	}
	return slices.Contains(p.fields[f.path], nameKey(name))
}

// checkPresence keeps a file from lacking a used column in silence. JSON may leave out a field that has no value, so there it only warns.
func (r *reader) checkPresence(parts []*part, first holder) error {
	if !r.uses(first.Name) {
		return nil
	}
	for _, p := range parts {
		at := slices.IndexFunc(p.files, func(f file) bool { return !p.has(f, first.Name) })
		switch {
		case at < 0:
		case p.family() != jsonFamily && (r.isKey(first.Name) || r.isTime(first.Name)):
			return fmt.Errorf("%s has no column %q, which %s has; give all files of a table its key and time columns, or make them two tables",
				p.files[at].path, first.Name, first.files[0].path)
		default:
			r.warnOnce("lacks "+first.Name, "%s has no column %q, which other files of the table have, so it is NULL in that file's rows", p.files[at].path, first.Name)
		}
	}
	return nil
}

func allAre(holders []holder, kinds ...sqltype.Kind) bool {
	return !slices.ContainsFunc(holders, func(h holder) bool { return !slices.Contains(kinds, h.Type.Kind()) })
}

// otherType finds a holder whose type is not the first one's, or returns -1.
func otherType(holders []holder) int {
	return slices.IndexFunc(holders, func(h holder) bool { return h.Type != holders[0].Type })
}

// unifyTypes converts a column that the parts hold in different types, unless DuckDB's common type keeps its values.
func (r *reader) unifyTypes(ctx context.Context, holders []holder) error {
	if otherType(holders) < 0 {
		return nil
	}
	filled, err := r.retypeEmpty(ctx, holders)
	if err != nil || otherType(filled) < 0 {
		return err
	}
	first, other := filled[0], filled[otherType(filled)]
	template, common := "cast cell", sqltype.Varchar
	switch {
	case allAre(filled, sqltype.Integer, sqltype.Decimal, sqltype.Float), allAre(filled, sqltype.Date, sqltype.Timestamp, sqltype.ZonedTimestamp):
		return nil
	case allAre(filled, sqltype.Nested):
		template, common = "json cell", "JSON"
	case !r.uses(first.Name), first.family() != parquetFamily:
	case r.isTime(first.Name) && allAre(filled, sqltype.Text, sqltype.Integer):
	case r.isWholeKey(first.Name) && allAre(filled, sqltype.Text, sqltype.Integer, sqltype.UUID):
		r.warn("key column %q is %s in %s and %s in %s; both are read as text, and an integer has no leading zeros",
			first.Name, first.Type.Lower(), first.files[0].path, other.Type.Lower(), other.files[0].path)
	default:
		return fmt.Errorf("column %q is %s in %s and %s in %s; give it one type in all files, or make them two tables",
			first.Name, diag.Shortened(first.Type.Lower()), first.files[0].path, diag.Shortened(other.Type.Lower()), other.files[0].path)
	}
	for _, h := range holders {
		h.convert(template, h.Name, common)
	}
	return nil
}

// retypeEmpty returns the holders that have a value, and gives the others the first one's type: a writer can only guess that of NULLs.
func (r *reader) retypeEmpty(ctx context.Context, holders []holder) ([]holder, error) {
	var filled, empty []holder
	for _, h := range holders {
		var hasValue bool
		err := tryFiles(ctx, h.files, func(files []file) (err error) {
			hasValue, err = engine.Value[bool](ctx, r.engine, engine.SQL(r.engine.SQL.Render("has value", columnQuery{h.Name, r.rows(h.part, files)})))
			return err
		})
		switch {
		case err != nil:
			return nil, err
		case hasValue:
			filled = append(filled, h)
		default:
			empty = append(empty, h)
		}
	}
	model := slices.Concat(filled, empty)[0]
	for _, h := range empty {
		h.convert("null cell", h.Name, model.Type)
	}
	return filled, nil
}
