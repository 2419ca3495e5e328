package draft

import (
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/sqltype"
)

// field is a column, or a place inside one.
type field struct {
	table  *table
	column sqltype.Column
	path   []string
	label  label
	cells  []cell
	// texts counts the rows of each distinct cell. The examples are the first few that are no junk, trimmed.
	texts    map[string]int
	examples []string

	name  name
	shape shape
	role  role
	// isSure says that the name alone vouches for the role.
	isSure bool
	// doubt says why the field is no key, if someone might expect it to be one.
	doubt string
	// isBarred says that the doubt is beyond appeal.
	isBarred bool

	// tail is a pattern whose group is the part of a cell that counts, or "" for all of it.
	tail string
	// takesMD5 says that the cells are hashes of what the column holds.
	takesMD5 bool
	// steps, unless nil, replace those of the field's key.
	steps []normalize.Step
	// values are what the cells of each row are compared by, and rowsOf counts them. Junk has none.
	values map[int][]string
	rowsOf map[string]int
	// filled and distinct are the engine's counts, for a whole column.
	filled, distinct int
}

// label picks those elements of an array whose field of that name has that text, as in [{"type": "email", "value": ...}].
type label struct{ field, text string }

// cell is a text that a sampled row has in a field.
type cell struct {
	row  int
	text string
}

func pathOf(steps []string) config.Path {
	return config.Path{Steps: steps, Text: strings.ReplaceAll(strings.Join(steps, "."), "."+config.EveryElement, config.EveryElement)}
}

// place names the field within its table.
func (f *field) place() string {
	place := config.Part{Column: config.Column{Name: f.column.Name}, Path: pathOf(f.path)}.String()
	if f.label.text != "" {
		place += " of " + f.label.field + " " + f.label.text
	}
	return place
}

func (f *field) String() string { return f.table.name + "." + f.place() }

func (f *field) fansOut() bool { return slices.Contains(f.path, config.EveryElement) }

// survey sets what is known of the distinct cells.
func (f *field) survey() {
	const enoughExamples = 500
	f.texts = map[string]int{}
	for _, c := range f.cells {
		f.texts[c.text]++
		if f.texts[c.text] == 1 && len(f.examples) < enoughExamples && !isJunk(c.text) {
			f.examples = append(f.examples, strings.TrimSpace(c.text))
		}
	}
}

// compareBy sets the values to what a function leaves of the cells, or of their tails. The empty text is no value.
func (f *field) compareBy(form func(text string) string) {
	forms := map[string]string{}
	for text := range f.texts {
		if !isJunk(text) {
			forms[text] = form(tailOf(text, f.tail))
		}
	}
	f.values, f.rowsOf = map[int][]string{}, map[string]int{}
	for _, c := range f.cells {
		if value := forms[c.text]; value != "" {
			f.values[c.row] = append(f.values[c.row], value)
			f.rowsOf[value]++
		}
	}
}

// isUnique reports whether hardly any value is in two rows.
func (f *field) isUnique() bool {
	return len(f.rowsOf) > 1 && percentile(slices.Collect(maps.Values(f.rowsOf)), 90) == 1
}

// valuesIn counts the field's values that one of the others has too.
func (f *field) valuesIn(others []*field) (shared int) {
	for value := range f.rowsOf {
		if slices.ContainsFunc(others, func(other *field) bool { return other.rowsOf[value] > 0 }) {
			shared++
		}
	}
	return shared
}

func (f *field) neighbours(passes func(*field) bool) []*field {
	return where(f.table.fields, func(other *field) bool { return other != f && passes(other) })
}
