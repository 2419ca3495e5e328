package sourcefile

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sqltype"
)

// jsonLayout is how a file holds its objects.
type jsonLayout struct {
	// Form is DuckDB's name for it, or "" for one object on each line.
	Form string
	Gzip bool
}

// jsonColumn is a column with the fields that spell its name.
type jsonColumn struct {
	Name     string
	Cells    []int // positions among all the fields, from 1
	Pointers []string
	// KeysOnly says that a cell is NULL unless it is a string or an integer.
	KeysOnly bool
	Type     sqltype.Type
	// spellings are the names of its fields, and types those of their cells.
	spellings, types []string
}

// jsonField is a field as one file has it. One without a name stands for the lines that hold no object.
type jsonField struct {
	path        string
	name, types sql.NullString
}

func jsonLayoutOf(f file) (jsonLayout, error) {
	layout := jsonLayout{Gzip: f.gzip}
	head, err := f.head()
	if err != nil {
		return layout, err
	}
	firstLine, _, isWhole := strings.Cut(strings.TrimSpace(head), "\n")
	switch {
	case strings.HasPrefix(firstLine, "["):
		layout.Form = "array"
	case f.format == "json" && isWhole && !strings.HasSuffix(strings.TrimSpace(firstLine), "}"):
		layout.Form = "unstructured"
	}
	return layout, checkEnd(f, layout)
}

// checkEnd refuses an archive or an array that is cut short, which DuckDB may take for a whole one.
func checkEnd(f file, layout jsonLayout) error {
	if !f.gzip && layout.Form != "array" {
		return nil
	}
	var end lastByte
	err := f.withText(func(r io.Reader) error {
		_, err := io.Copy(&end, r)
		return err
	})
	if err == nil && layout.Form == "array" && end != ']' {
		return errors.New("the array is not closed, so the file may be cut short; copy or export it again")
	}
	return err
}

// lastByte keeps the last byte written that is no space.
type lastByte byte

func (b *lastByte) Write(data []byte) (int, error) {
	if text := bytes.TrimSpace(data); len(text) > 0 {
		*b = lastByte(text[len(text)-1])
	}
	return len(data), nil
}

func (r *reader) jsonParts(ctx context.Context, files []file) ([]*part, error) {
	var parts grouping
	layouts := map[*part]jsonLayout{}
	for _, f := range files {
		layout, err := jsonLayoutOf(f)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		layouts[parts.add(f, fmt.Sprint(layout))] = layout
	}
	for _, p := range parts.parts {
		if err := r.readJSON(ctx, p, layouts[p]); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(parts.parts, func(p *part) bool { return p.columns == nil }), nil
}

// jsonObjects is a query for each object's text and file.
func (r *reader) jsonObjects(layout jsonLayout, paths string) string {
	return r.engine.SQL.Render("json objects", struct {
		jsonLayout
		Paths string
	}{layout, paths})
}

// readJSON gives a part its columns and its scan.
func (r *reader) readJSON(ctx context.Context, p *part, layout jsonLayout) error {
	var fields []jsonField
	err := tryFiles(ctx, p.files, func(files []file) (err error) {
		fields, err = engine.Collect(ctx, r.engine, engine.SQL(r.engine.SQL.Render("json fields", r.jsonObjects(layout, r.paths(files)))),
			func(f *jsonField) []any { return []any{&f.path, &f.name, &f.types} })
		return err
	})
	if err != nil {
		return err
	}
	p.fields = map[string][]string{}
	for _, field := range fields {
		path := filepath.Clean(field.path)
		if !field.name.Valid {
			return r.refuseNonObject(ctx, layout, p.files[max(0, slices.IndexFunc(p.files, func(f file) bool { return f.path == path }))])
		}
		p.fields[path] = append(p.fields[path], nameKey(field.name.String))
	}
	columns, pointers := r.jsonColumns(fields)
	for _, column := range columns {
		if err := r.typeJSONColumn(ctx, column, r.jsonObjects(layout, r.paths(p.files))); err != nil {
			return err
		}
		p.columns = append(p.columns, sqltype.Column{Name: column.Name, Type: column.Type})
	}
	p.scan = func(paths string) string {
		return r.engine.SQL.Render("json rows", struct {
			Objects  string
			Pointers []string
			Columns  []*jsonColumn
		}{r.jsonObjects(layout, paths), pointers, columns})
	}
	p.misfits = func(paths string) string {
		return r.engine.SQL.Render("json misfits", struct {
			Objects string
			Fields  []knownField
		}{r.jsonObjects(layout, paths), r.knownFields(columns)})
	}
	return nil
}

// knownField is a field that is read, with the JSON types that its column takes unchanged, or none if it takes all.
type knownField struct {
	Name  string
	Types []string
}

func (r *reader) knownFields(columns []*jsonColumn) (fields []knownField) {
	for _, column := range columns {
		var types []string
		switch {
		case column.Type != sqltype.Varchar:
			types = column.types
		case r.isWholeKey(column.Name):
			types = slices.Concat(column.types, []string{"BIGINT", "VARCHAR"})
		}
		for _, name := range column.spellings {
			fields = append(fields, knownField{name, slices.Compact(slices.Sorted(slices.Values(types)))})
		}
	}
	return fields
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// jsonColumns makes one column of all spellings of a name. It returns a JSON pointer for each spelling too.
func (r *reader) jsonColumns(fields []jsonField) (columns []*jsonColumn, pointers []string) {
	byName := map[string]*jsonColumn{}
	for _, field := range fields {
		key, pointer := nameKey(field.name.String), "/"+pointerEscapes.Replace(field.name.String)
		if byName[key] == nil {
			byName[key] = &jsonColumn{Name: cmp.Or(r.columnName(field.name.String), fmt.Sprint("column_", len(pointers)+1))}
			columns = append(columns, byName[key])
		}
		column := byName[key]
		if !slices.Contains(column.Pointers, pointer) {
			pointers, column.spellings = append(pointers, pointer), append(column.spellings, field.name.String)
			column.Cells, column.Pointers = append(column.Cells, len(pointers)), append(column.Pointers, pointer)
		}
		column.types = append(column.types, strings.Fields(field.types.String)...)
	}
	return columns, pointers
}

// typeJSONColumn gives a column the type of all its cells, or text for a mix, so that no value is retyped.
func (r *reader) typeJSONColumn(ctx context.Context, column *jsonColumn, objects string) error {
	types := slices.Compact(slices.Sorted(slices.Values(column.types)))
	isNoKey := func(typ string) bool { return typ != "VARCHAR" && typ != "BIGINT" }
	if r.isWholeKey(column.Name) && slices.ContainsFunc(types, isNoKey) {
		column.KeysOnly, types = true, slices.DeleteFunc(types, isNoKey)
		if err := r.reportNonKeys(ctx, column, objects); err != nil {
			return err
		}
	}
	column.Type = sqltype.Varchar
	if len(types) == 1 && (types[0] == "BIGINT" || (types[0] == "DOUBLE" || types[0] == "BOOLEAN") && !r.isTime(column.Name)) {
		column.Type = sqltype.Type(types[0])
	}
	return nil
}

var surrogate = regexp.MustCompile(`(?i)\\ud[89a-f]`)

func (r *reader) refuseNonObject(ctx context.Context, layout jsonLayout, f file) error {
	text, err := engine.Value[string](ctx, r.engine, engine.SQL(r.engine.SQL.Render("json non-object", r.jsonObjects(layout, r.paths([]file{f})))))
	if err != nil {
		return err
	}
	if layout.Form != "" {
		return fmt.Errorf("%s: a row must be a JSON object, and this is none: %s", f.path, diag.Shortened(text))
	}
	line, err := f.numberOfLine(text)
	if err != nil {
		return err
	}
	fix := "write one whole object on each line"
	if surrogate.MatchString(text) {
		fix += `, with no half of a character such as \ud83d alone`
	}
	return fmt.Errorf("%s: line %d holds no JSON object; %s: %s", f.path, line, fix, diag.Shortened(text))
}
