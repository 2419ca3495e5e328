package transfer

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strconv"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/sqltype"
)

// Table is a table to export.
type Table struct {
	Engine  *engine.Engine
	SQL     string
	Columns []sqltype.Column
}

// ChangedSince narrows a table to the rows in which a column is later than a time.
func (t Table) ChangedSince(column string, since time.Time) Table {
	t.SQL = t.Engine.SQL.Render("changed since", struct {
		Table, Column string
		Seconds       int64
	}{t.SQL, column, since.Unix()})
	return t
}

// each streams the rows as text, spelt alike on every engine.
func (t Table) each(ctx context.Context, visit func(cells []sql.NullString, kinds []sqltype.Kind) error) error {
	kinds := make([]sqltype.Kind, len(t.Columns))
	for i, column := range t.Columns {
		kinds[i] = column.Type.Kind()
	}
	query := t.Engine.SQL.Render("as texts", tableColumns{Table: t.SQL, Columns: t.Columns})
	return t.Engine.Each(ctx, engine.SQL(query), func(row engine.Row) error {
		cells, err := engine.Texts(row)
		if err != nil {
			return err
		}
		for i, kind := range kinds {
			cells[i].String = respell(cells[i].String, kind)
		}
		return visit(cells, kinds)
	})
}

var trailingZeros = regexp.MustCompile(`\.0+$|(\.\d*[1-9])0+$`)

func respell(text string, kind sqltype.Kind) string {
	switch kind {
	case sqltype.Float:
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			if plain, err := json.Marshal(number); err == nil {
				return string(plain)
			}
			return strconv.FormatFloat(number, 'g', -1, 64)
		}
	case sqltype.Timestamp:
		return trailingZeros.ReplaceAllString(text, "$1")
	}
	return text
}

func isNumber(kind sqltype.Kind) bool {
	return kind == sqltype.Integer || kind == sqltype.Decimal || kind == sqltype.Float
}

// WriteCSV writes a header and the rows. The function says which cells of a column are ids or key values.
func (t Table) WriteCSV(ctx context.Context, w io.Writer, guarding Guarding, exactIn func(column string) Exact) error {
	columns, record := make([]CSVColumn, len(t.Columns)), make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = CSVColumn{column.Name, isNumber(column.Type.Kind()), exactIn(column.Name)}
	}
	out, err := NewCSVWriter(w, guarding, columns)
	if err != nil {
		return err
	}
	err = t.each(ctx, func(cells []sql.NullString, _ []sqltype.Kind) error {
		for i, cell := range cells {
			record[i] = cell.String
		}
		return out.Write(record...)
	})
	return errors.Join(err, out.Flush())
}

// WriteJSONLines writes an object for each row, with every column.
func (t Table) WriteJSONLines(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	writeText := func(text string) {
		_ = encoder.Encode(text) // a string into a Buffer can't fail
		line.Truncate(line.Len() - 1)
	}
	err := t.each(ctx, func(cells []sql.NullString, kinds []sqltype.Kind) error {
		line.Reset()
		for i, cell := range cells {
			line.WriteByte("{,"[min(i, 1)])
			writeText(t.Columns[i].Name)
			line.WriteByte(':')
			switch bare := isNumber(kinds[i]) || kinds[i] == sqltype.Boolean || kinds[i] == sqltype.Nested; {
			case !cell.Valid:
				line.WriteString("null")
			case !bare || json.Compact(&line, []byte(cell.String)) != nil:
				writeText(cell.String)
			}
		}
		line.WriteString("}\n")
		_, err := out.Write(line.Bytes())
		return err
	})
	return errors.Join(err, out.Flush())
}

// WriteParquet has an embedded engine write the file.
func (t Table) WriteParquet(ctx context.Context, path string) error {
	return t.Engine.Exec(ctx, engine.SQL(t.Engine.SQL.Render("copy to parquet", struct{ Table, Path string }{t.SQL, path})))
}
