package sourcefile

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/diag"
)

const (
	headBytes     = 1 << 20
	maxTitleRows  = 100
	byteOrderMark = "\ufeff"
)

// csvLayout is the data of the "read csv" template.
type csvLayout struct {
	Path, Delimiter string
	Skip            int
	Columns         []string
	Gzip            bool
}

// scan gives a file's text to read.
func (f file) scan(read func(io.Reader) error) error {
	raw, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer raw.Close()
	if !f.gzip {
		return read(raw)
	}
	unzipped, err := gzip.NewReader(raw)
	if err != nil {
		return err
	}
	return read(unzipped)
}

func (f file) head() (string, error) {
	var head []byte
	err := f.scan(func(r io.Reader) (err error) {
		head, err = io.ReadAll(io.LimitReader(r, headBytes))
		return err
	})
	if start := string(head[:min(len(head), 4)]); strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff") || strings.Contains(start, "\x00") {
		return "", errors.New("line 1: the text is UTF-16 or binary, not UTF-8; save the file as UTF-8")
	}
	return string(head), err
}

// isUntidy reports whether a file has what DuckDB's strict mode refuses: both CRLF and LF, or a line of spaces.
// A line end inside quotes is a cell's text.
func (f file) isUntidy() (bool, error) {
	var crlf, lf, spaces, quoted bool
	err := f.scan(func(r io.Reader) error {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, 1<<30)
		lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			advance, _, err := bufio.ScanLines(data, atEOF)
			if advance == 0 {
				return 0, nil, err
			}
			return advance, data[:advance], err
		})
		for lines.Scan() {
			line := lines.Bytes()
			spaces = spaces || !quoted && (line[0] == ' ' || line[0] == '\t') && len(bytes.TrimSpace(line)) == 0
			if quoted = quoted != (bytes.Count(line, []byte(`"`))%2 == 1); !quoted && bytes.HasSuffix(line, []byte("\n")) {
				isCRLF := bytes.HasSuffix(line, []byte("\r\n"))
				crlf, lf = crlf || isCRLF, lf || !isCRLF
			}
		}
		return lines.Err()
	})
	return crlf && lf || spaces, err
}

// findHeader takes the delimiter and the row that show most of the config's column names.
func findHeader(head string, delimiters string, wanted []string) csvLayout {
	head = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(head, byteOrderMark))
	best, bestScore := csvLayout{}, -1
	for _, delimiter := range delimiters {
		rows := csv.NewReader(strings.NewReader(head))
		rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
		quotedLineEnds := 0
		for range maxTitleRows {
			cells, err := rows.Read()
			if err != nil {
				break
			}
			score := 0
			for _, name := range wanted {
				if slices.ContainsFunc(cells, func(cell string) bool { return sameName(cell, name) }) {
					score++
				}
			}
			if line, _ := rows.FieldPos(0); score > bestScore {
				best, bestScore = csvLayout{Delimiter: string(delimiter), Skip: line - 1 - quotedLineEnds, Columns: cells}, score
			}
			quotedLineEnds += strings.Count(strings.Join(cells, ""), "\n")
		}
	}
	return best
}

func sameName(a, b string) bool {
	return diag.Fold(strings.TrimSpace(a)) == diag.Fold(strings.TrimSpace(b))
}

// columnName trims a header's name, unless the config spells it with its spaces.
func (r *reader) columnName(written string) string {
	if slices.ContainsFunc(r.wanted, func(name string) bool { return diag.Fold(name) == diag.Fold(written) }) {
		return written
	}
	return strings.TrimSpace(written)
}

func (r *reader) readCSV(f file) (string, error) {
	head, err := f.head()
	if err != nil {
		return "", err
	}
	delimiters := ",;\t|"
	if f.format == "tsv" {
		delimiters = "\t,;|"
	}
	layout := findHeader(head, delimiters, r.wanted)
	if layout.Columns == nil {
		return r.engine.SQL.Render("no rows", r.wanted), nil
	}
	layout.Path, layout.Gzip = f.pattern(), f.gzip
	for i, written := range layout.Columns {
		name := r.columnName(written)
		switch {
		case !utf8.ValidString(name):
			return "", fmt.Errorf("line %d: the header is not UTF-8; save the file as UTF-8", layout.Skip+1)
		case name == "":
			name = fmt.Sprint("column_", i+1)
		case slices.ContainsFunc(layout.Columns[:i], func(earlier string) bool { return diag.Fold(earlier) == diag.Fold(name) }):
			return "", fmt.Errorf("line %d: two columns are named %q; rename one", layout.Skip+1, name)
		}
		layout.Columns[i] = name
	}
	untidy, err := f.isUntidy()
	if untidy {
		return r.engine.SQL.Render("read untidy csv", layout), err
	}
	return r.engine.SQL.Render("read csv", layout), err
}

var (
	csvErrorLine = regexp.MustCompile(`CSV Error on Line: (\d+)`)
	raggedRow    = regexp.MustCompile(`Expected Number of Columns: (\d+) Found: (\d+)`)
)

// explainCSV rewords DuckDB's error, whose advice is about options that users can't set.
func explainCSV(err error) error {
	message, place := err.Error(), ""
	if line := csvErrorLine.FindStringSubmatch(message); line != nil {
		place = "line " + line[1] + ": "
	}
	switch counts := raggedRow.FindStringSubmatch(message); {
	case counts != nil:
		return fmt.Errorf("%sthe row has %s cells and the header %s; give each row a cell for each column, and quote cells that hold the delimiter", place, counts[2], counts[1])
	case strings.Contains(message, "utf-8"):
		return fmt.Errorf("%sthe text is not UTF-8; save the file as UTF-8", place)
	case strings.Contains(message, "unterminated quote"), strings.Contains(message, "invalid state"):
		return fmt.Errorf(`%sa quote is not closed, or text follows it; write a quote inside a quoted cell as ""`, place)
	}
	message, _, _ = strings.Cut(message, "\nPossible")
	return errors.New(strings.TrimSpace(message))
}
