package sourcefile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/normalize"
)

// respelling is a way in which programs change a key on its way into a file.
type respelling struct {
	// Pattern matches a whole cell.
	Pattern string
	// original undoes it. It is nil if nothing can.
	original func(cell string) string
	advice   string
}

func undoneBy(step string) func(string) string { return normalize.Step{Name: step}.Apply }

var nullMarkers = []string{`\N`, "NULL", "NaN", "nan", "(null)", "<null>", "[NULL]", "<NA>", "#N/A"}

// respellings are those to look for in a key column, given the names of all the file's columns.
func (r *reader) respellings(column string, header []string) []respelling {
	const invisible = `[^\PZ ]|[^\P{Cc}\t\r\n]|\p{Cf}`
	all := []respelling{
		{`-?[0-9]([.,][0-9]+)?(E\+[0-9]{2,}|e\+[12][0-9])`, nil,
			"which looks like a long number that a spreadsheet has rounded; such values join strangers, so export the column as text"},
		{`(?s:[ \t\r\n].*|.*[ \t\r\n])`, undoneBy("trim"), "and the spaces count; to ignore them, give its key `normalize: [trim]`"},
		{`(?s:.*(` + invisible + `).*)`, regexpRemover(invisible), "and the invisible character counts; to ignore it, put `no_spaces` first in its key's `normalize`"},
		{`'?-?[0-9]+\.0+|'-?[0-9]+`, undoneBy("integer"), "which looks like an integer that was respelled, as in 1001.0 or '1001; to read it as one, put `integer` first in its key's `normalize`"},
		{`'[^']*[^'0-9.][^']*`, regexpRemover(`^'`),
			fmt.Sprintf("and the apostrophe counts; to drop it, write expression: 'ltrim(%s, chr(39))' in place of column", dialect.Identifier(column))},
		{`".*"`, regexpRemover(`^"|"$`),
			fmt.Sprintf("and the quotes count; to drop them, write expression: 'trim(%s, chr(34))' in place of column", dialect.Identifier(column))},
	}
	const isMarker = "which looks like a marker for no value, and joins strangers; "
	isPlaceholder := normalize.IsPlaceholder
	all = r.withTexts(all, column, slices.DeleteFunc(slices.Clone(nullMarkers), func(text string) bool { return !isPlaceholder(text) }),
		isMarker+"give its key `ignore_placeholders: true`")
	all = r.withTexts(all, column, slices.DeleteFunc(slices.Clone(nullMarkers), isPlaceholder), isMarker+"list it in its key's `invalid_texts`")
	return r.withTexts(all, column, slices.DeleteFunc(header, func(name string) bool { return !r.isKey(name) }),
		"which is a column's name; if a second header is among the rows, split the file there")
}

func regexpRemover(pattern string) func(string) string {
	return func(cell string) string { return regexp.MustCompile(pattern).ReplaceAllString(cell, "") }
}

// withTexts adds a respelling for those of the texts that the config takes for key values.
func (r *reader) withTexts(all []respelling, column string, texts []string, advice string) []respelling {
	var patterns []string
	for _, text := range texts {
		if r.isMisread(column, text, nil) {
			patterns = append(patterns, regexp.QuoteMeta(text))
		}
	}
	if patterns == nil {
		return all
	}
	return append(all, respelling{strings.Join(patterns, "|"), nil, advice})
}

// isMisread reports whether some key keeps the cell, and makes another value of it than of its original.
func (r *reader) isMisread(column, cell string, original func(string) string) bool {
	return slices.ContainsFunc(r.table.KeyColumns, func(key config.KeyColumn) bool {
		return slices.ContainsFunc(key.Parts, func(part config.Part) bool {
			if !part.IsWholeColumn() || !part.Column.Is(column) || key.Key.IgnorePlaceholders && normalize.IsPlaceholder(cell) {
				return false
			}
			value := normalize.Apply(part.Steps, cell)
			if original != nil && value == normalize.Apply(part.Steps, original(cell)) {
				return false
			}
			return (value != "" || original != nil) && !slices.Contains(key.Filter.InvalidTexts, value)
		})
	})
}

func (r *reader) warnOfRespelling(path, column, cell string, kind respelling) {
	topic := column + " " + kind.Pattern
	if cell != "" && !r.isSaid[topic] && r.isMisread(column, cell, kind.original) {
		if kind.original != nil { // it is somebody's value
			cell = diag.Masked(cell)
		}
		r.warnOnce(topic, "%s: key column %q holds %s, %s", path, column, quoted(cell), kind.advice)
	}
}

// quoted shows a cell's invisible characters, and leaves the backslash of a marker as it is.
func quoted(cell string) string {
	if slices.Contains(nullMarkers, cell) {
		return `"` + cell + `"`
	}
	return fmt.Sprintf("%q", diag.Shortened(cell))
}
