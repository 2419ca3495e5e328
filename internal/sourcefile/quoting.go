package sourcefile

import (
	"bytes"
	"strings"
)

// maxRowBytes is DuckDB's limit on a row of CSV.
const maxRowBytes = 2_000_000

// inspection is what must be known of a CSV file to choose how DuckDB reads it, and to refuse what DuckDB would misread.
// It follows the quotes, and yields no cells. Its ints are the first line with the trait, or 0.
type inspection struct {
	header     header
	isQuoting  bool
	headerText string // the header's first line, squashed
	headerTop  []byte // its first letters

	lineEnd string
	// isUntidy says that the file has what DuckDB's strict mode refuses: mixed line ends, or a line of spaces.
	isUntidy bool
	// badQuote is a quote that is not closed, or that text follows.
	badQuote int
	// swallowing is a row of several lines, each of which has the delimiters of a whole row.
	swallowing int
	// needsQuoting says that a quote is in the header, or is one that a writer of CSV would have had to put.
	needsQuoting, hasQuotedCell bool
	repeatedHeader, longRow     int

	isInQuotes, isRowEven       bool
	quoteLine, rowLine, rowSize int
}

func inspect(f file, h header, isQuoting bool) (inspection, error) {
	in := inspection{header: h, isQuoting: isQuoting}
	err := f.eachLine(in.addLine)
	if in.isInQuotes {
		note(&in.badQuote, in.quoteLine)
	}
	return in, err
}

func note(first *int, line int) {
	if *first == 0 {
		*first = line
	}
}

func (in *inspection) addLine(number int, text, end []byte) {
	continues := in.isInQuotes
	if !continues {
		in.startRow(number, text)
	}
	in.rowSize += len(text) + len(end)
	if in.rowSize > maxRowBytes {
		note(&in.longRow, in.rowLine)
	}
	if in.isQuoting {
		in.followQuotes(number, text)
	}
	if (continues || in.isInQuotes) && len(text) > 0 {
		in.isRowEven = in.isRowEven && bytes.Count(text, []byte(in.header.Delimiter)) == len(in.header.Cells)-1
	}
	if in.isInQuotes {
		in.needsQuoting = true
		return
	}
	if continues && in.isRowEven {
		note(&in.swallowing, in.rowLine)
	}
	if in.lineEnd == "" {
		in.lineEnd = string(end)
	}
	in.isUntidy = in.isUntidy || len(end) > 0 && string(end) != in.lineEnd
}

const namePadding = byteOrderMark + "\" \t"

func (in *inspection) startRow(number int, text []byte) {
	in.rowLine, in.rowSize, in.isRowEven = number, 0, len(in.header.Cells) > 1
	in.isUntidy = in.isUntidy || len(text) > 0 && len(bytes.TrimSpace(text)) == 0
	top := bytes.TrimLeft(text, namePadding)
	switch {
	case number == in.header.line:
		in.headerText, in.headerTop = squashed(string(text)), bytes.Clone(top[:min(len(top), 2)])
		in.needsQuoting = bytes.Contains(text, []byte(`"`))
	case in.headerText != "" && bytes.EqualFold(top[:min(len(top), 2)], in.headerTop) && squashed(string(text)) == in.headerText:
		note(&in.repeatedHeader, number)
	}
}

var padding = strings.NewReplacer(byteOrderMark, "", `"`, "", " ", "", "\r", "", "\n", "")

// squashed is a row's text without what differs between two writings of one header. The "csv rows" template does the same.
func squashed(text string) string { return strings.ToLower(padding.Replace(text)) }

// followQuotes opens a quote where DuckDB does: at a cell's start, or one space after it.
func (in *inspection) followQuotes(number int, text []byte) {
	delimiter := in.header.Delimiter[0]
	for at := 0; ; at++ {
		distance := bytes.IndexByte(text[at:], '"')
		if distance < 0 {
			return
		}
		passed := text[at : at+distance]
		at += distance
		if !in.isInQuotes {
			before := bytes.TrimSuffix(text[:at], []byte(" "))
			in.isInQuotes, in.quoteLine = len(before) == 0 || before[len(before)-1] == delimiter, number
			continue
		}
		in.needsQuoting = in.needsQuoting || len(passed) == 0 || bytes.ContainsAny(passed, ",\t")
		if bytes.HasPrefix(text[at+1:], []byte(`"`)) {
			in.needsQuoting = true
			at++
			continue
		}
		in.isInQuotes, in.hasQuotedCell = false, true
		if after := bytes.TrimLeft(text[at+1:], " "); len(after) > 0 && after[0] != delimiter {
			note(&in.badQuote, in.quoteLine)
		}
	}
}

// quotesAreText reports whether a file is TSV whose writer knows no quoting.
func (in *inspection) quotesAreText() bool {
	return in.header.Delimiter == "\t" && (in.badQuote > 0 || in.swallowing > 0 || in.hasQuotedCell && !in.needsQuoting)
}
