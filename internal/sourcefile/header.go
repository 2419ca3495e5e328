package sourcefile

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/idunify/idunify/internal/diag"
)

const maxTitleRows = 100

// header is the row of a CSV file that names its columns.
type header struct {
	Delimiter string
	Skip      int // the rows above it
	Cells     []string
	line      int    // where it starts, from 1
	text      string // the file's text up to its end
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// headerOf finds a file's header, which has no cells if the file is empty. A file that starts like the one before it needs no search.
func (r *reader) headerOf(f file, previous header) (header, error) {
	head, err := f.head()
	if strings.Contains(head, "\r") {
		head = lineEnds.Replace(head)
	}
	switch {
	case err != nil:
		return header{}, err
	case strings.HasSuffix(previous.text, "\n") && strings.HasPrefix(head, previous.text):
		return previous, nil
	case strings.TrimSpace(head) == "":
		return header{}, nil
	case f.format == "tsv":
		return findHeader(head, "\t,;|", r.wanted), nil
	}
	return findHeader(head, ",;\t|", r.wanted), nil
}

// findHeader takes the delimiter and the row that show most of the config's column names.
func findHeader(head string, delimiters string, wanted []string) header {
	isWanted := map[string]bool{}
	for _, name := range wanted {
		isWanted[nameKey(name)] = true
	}
	best, bestScore := header{}, -1
	for _, delimiter := range delimiters {
		rows := csv.NewReader(strings.NewReader(head))
		rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
		quotedLineEnds := 0
		for range maxTitleRows {
			cells, err := rows.Read()
			if err != nil || bestScore == len(isWanted) {
				break
			}
			shown := map[string]bool{}
			for _, cell := range cells {
				if key := nameKey(cell); isWanted[key] {
					shown[key] = true
				}
			}
			if line, _ := rows.FieldPos(0); len(shown) > bestScore {
				best, bestScore = header{string(delimiter), line - 1 - quotedLineEnds, cells, line, head[:rows.InputOffset()]}, len(shown)
			}
			quotedLineEnds += strings.Count(strings.Join(cells, ""), "\n")
		}
	}
	return best
}

var lineBreak = regexp.MustCompile(`\s*[\r\n\t]\s*`)

// tidyName is a name without the spaces around it, on one line.
func tidyName(name string) string {
	if strings.ContainsAny(name, "\r\n\t") {
		name = lineBreak.ReplaceAllString(name, " ")
	}
	return strings.TrimSpace(name)
}

// nameKey is the same for all spellings of a name.
func nameKey(name string) string { return diag.Fold(tidyName(name)) }

// columnName tidies a header's name, unless the config spells it with its spaces.
func (r *reader) columnName(written string) string {
	if slices.ContainsFunc(r.wanted, func(name string) bool { return diag.Fold(name) == diag.Fold(written) }) {
		return written
	}
	return tidyName(written)
}

// columnNames gives each of a header's cells a name of its own.
func (r *reader) columnNames(h header) ([]string, error) {
	var names []string
	isTaken := map[string]bool{}
	for i, written := range h.Cells {
		name := r.columnName(written)
		switch {
		case !utf8.ValidString(name):
			return nil, fmt.Errorf("line %d: the header is not UTF-8; save the file as UTF-8", h.line)
		case name == "":
			name = fmt.Sprint("column_", i+1)
		case isTaken[diag.Fold(name)] && r.uses(name):
			return nil, fmt.Errorf("line %d: two columns are named %q; rename one", h.line, diag.Shortened(name))
		}
		for isTaken[diag.Fold(name)] {
			name = fmt.Sprint(name, "_", i+1)
		}
		names, isTaken[diag.Fold(name)] = append(names, name), true
	}
	return names, nil
}
