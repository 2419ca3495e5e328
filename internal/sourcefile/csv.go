package sourcefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/sqltype"
)

// csvLayout is all that DuckDB is told of a CSV file. Files of one layout are read together.
type csvLayout struct {
	Delimiter                 string
	Skip                      int
	Columns                   []string
	Gzip, IsQuoting, IsUntidy bool
	// RepeatedHeader is the squashed header, if it is among the rows too.
	RepeatedHeader string
	// LineEnd is spelt with backslashes. Left to itself, DuckDB takes the first line break, even one inside quotes.
	LineEnd string
}

func (r *reader) csvParts(files []file) ([]*part, error) {
	var parts grouping
	var previous header
	headers := map[*part][]string{}
	for _, f := range files {
		h, err := r.headerOf(f, previous)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		if h.Cells == nil {
			continue
		}
		previous = h
		layout, err := r.layoutOf(f, h)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.path, err)
		}
		p := parts.add(f, fmt.Sprintf("%#v", layout))
		if cells := strings.Join(h.Cells, "|"); !slices.Contains(headers[p], cells) {
			headers[p] = append(headers[p], cells)
		}
		if p.scan == nil {
			p.columns, p.scan = textColumnsNamed(layout.Columns), r.csvScan(layout)
			p.misfits = func(paths string) string {
				return r.engine.SQL.Render("csv misfits", csvRead{layout, paths, headers[p], r.folder == ""})
			}
		}
	}
	return parts.parts, nil
}

func textColumnsNamed(names []string) []sqltype.Column {
	columns := make([]sqltype.Column, len(names))
	for i, name := range names {
		columns[i] = sqltype.Column{Name: name, Type: sqltype.Varchar}
	}
	return columns
}

// csvRead is the data of the templates that read CSV.
type csvRead struct {
	csvLayout
	Paths string
	// Headers are the spellings of the header, with a bar between cells.
	Headers   []string
	IsOneFile bool
}

func (r *reader) csvScan(layout csvLayout) func(paths string) string {
	layout.Skip++ // the header too
	return func(paths string) string {
		return r.engine.SQL.Render("csv rows", csvRead{csvLayout: layout, Paths: paths})
	}
}

func (r *reader) layoutOf(f file, h header) (csvLayout, error) {
	names, err := r.columnNames(h)
	if err != nil {
		return csvLayout{}, err
	}
	in, err := inspect(f, h, true)
	if err == nil && in.quotesAreText() && !h.hasQuotedCell() {
		in, err = inspect(f, h, false)
	}
	switch {
	case err != nil:
		return csvLayout{}, err
	case in.badQuote > 0:
		return csvLayout{}, fmt.Errorf("line %d: %s", in.badQuote, badQuoteMessage)
	case in.longRow > 0:
		return csvLayout{}, fmt.Errorf("line %d: %s", in.longRow, longRowMessage)
	case in.swallowing > 0:
		r.warnOnce("swallowing", `%s: line %d: a quoted cell holds lines that look like rows; if they are, put that cell in quotes and write its own quote as ""`,
			f.path, in.swallowing)
	}
	layout := csvLayout{Delimiter: h.Delimiter, Skip: h.Skip, Columns: names, Gzip: f.gzip, IsQuoting: in.isQuoting, IsUntidy: in.isUntidy}
	layout.LineEnd = strings.Trim(strconv.Quote(in.lineEnd), `"`)
	if !in.isQuoting {
		layout.Skip = h.line - 1
	}
	if in.repeatedHeader > 0 {
		layout.RepeatedHeader = squashed(strings.Join(h.Cells, ""))
		r.warnOnce("repeated header", "%s: line %d repeats the header, and is not read as a row", f.path, in.repeatedHeader)
	}
	return layout, nil
}

// hasQuotedCell reports whether reading the header took quotes away, which shows that the file's writer quotes.
func (h header) hasQuotedCell() bool {
	return !strings.Contains(h.text, strings.Join(h.Cells, h.Delimiter)+"\n")
}
