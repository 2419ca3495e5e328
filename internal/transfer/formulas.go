package transfer

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

// Guarding says which cells of a CSV file get an apostrophe, which keeps a spreadsheet from running them.
type Guarding int

// The ways to guard.
const (
	// GuardFormulas leaves ids, key values, numbers and phone numbers exact, since other systems join on them.
	GuardFormulas Guarding = iota
	GuardAll
	GuardNone
)

// Exact reports whether a column's cell is an id or a key value.
type Exact func(cell string) bool

var (
	// Some spreadsheets pass over leading blanks, and some take full-width signs for their own.
	formulaStart = regexp.MustCompile(`^[\s\p{Z}\x{FEFF}]*[-=+@＝＋－＠]`)
	number       = regexp.MustCompile(`^ *[-+] ?\p{Sc}? ?(\d[\d,.' \x{A0}\x{202F}]*|[.,]\d+)([eE][-+]?\d+)? ?[%\p{Sc}]? *$`)
	phoneNumber  = regexp.MustCompile(`^ *\+[ (]*(\d[-–\p{Zs}()./]*){5,}(,? ?(?i:x|ext\.?|#) ?\d+)? *$`)
	onlySigns    = regexp.MustCompile(`^ *[-+]+ *$`)
	idShape      = regexp.MustCompile(`^[\w-]+$`)
)

// IsID is the Exact of a column of ids. Another tool's table may hold anything there.
func IsID(cell string) bool { return idShape.MatchString(cell) }

func (g Guarding) guards(cell string, isExact Exact) bool {
	switch {
	case g == GuardNone || cell == "" || '0' <= cell[0] && cell[0] <= '9' || 'A' <= cell[0] && cell[0] <= 'z':
		return false
	case g == GuardAll:
		return strings.ContainsAny(cell[:1], "\t\r\n") || formulaStart.MatchString(cell)
	case !formulaStart.MatchString(cell) || number.MatchString(cell) || phoneNumber.MatchString(cell) || onlySigns.MatchString(cell):
		return false
	}
	return isExact == nil || !isExact(cell)
}

// CSVColumn is a column of a CSV file.
type CSVColumn struct {
	Name string
	// IsNumeric says that the column's type allows only numbers.
	IsNumeric bool
	// Exact is nil for a column without ids and key values.
	Exact Exact
}

// CSVWriter writes guarded rows.
type CSVWriter struct {
	out      *csv.Writer
	guarding Guarding
	columns  []CSVColumn
	record   []string
}

// NewCSVWriter writes the header.
func NewCSVWriter(w io.Writer, guarding Guarding, columns []CSVColumn) (*CSVWriter, error) {
	if guarding == GuardAll {
		// The file is meant for a spreadsheet, and without the mark Excel reads UTF-8 as the system's legacy encoding.
		if _, err := io.WriteString(w, "\ufeff"); err != nil {
			return nil, err
		}
	}
	c := &CSVWriter{csv.NewWriter(w), guarding, columns, make([]string, len(columns))}
	for i, column := range columns {
		c.record[i] = column.Name
		if guarding.guards(column.Name, nil) {
			c.record[i] = "'" + column.Name
		}
	}
	return c, c.out.Write(c.record)
}

// Write takes a cell for each column.
func (c *CSVWriter) Write(cells ...string) error {
	for i, cell := range cells {
		c.record[i] = cell
		if !c.columns[i].IsNumeric && c.guarding.guards(cell, c.columns[i].Exact) {
			c.record[i] = "'" + cell
		}
	}
	return c.out.Write(c.record)
}

// Flush must follow the last row.
func (c *CSVWriter) Flush() error {
	c.out.Flush()
	return c.out.Error()
}
