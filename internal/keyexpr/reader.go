package keyexpr

import (
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/normalize"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/templates"
)

// Reader writes the expressions that normalize and test texts.
type Reader struct {
	SQL templates.Set
	// Lists holds the tables of those lists of invalid texts that are too long to be written out at each use.
	Lists map[*config.Filter]query.Relation
}

// Text is a column's text after its steps. For an array, the column's cell must stand for one element.
func (r Reader) Text(column Column) string {
	var texts []string
	for _, part := range column.Parts {
		text := r.SQL.Render("text", part.Cell)
		if column.Key.IgnorePlaceholders {
			text = r.SQL.Render("unless placeholder", struct {
				Text         string
				Placeholders []string
			}{text, normalize.Placeholders})
		}
		texts = append(texts, r.Normalized(text, part.Steps))
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return r.SQL.Render("joined parts", texts)
}

// Normalized is a text after some steps. It may be NULL where they leave nothing.
func (r Reader) Normalized(text string, steps []normalize.Step) string {
	for _, step := range steps {
		text = r.SQL.Render("normalize "+step.Name, struct {
			normalize.Step
			Text string
		}{step, text})
	}
	return text
}

// UntestedValues is a column's key value, or for an array all of them, before the key's filters. Its key has the given number.
func (r Reader) UntestedValues(column Column, keyNumber int) string {
	array := column.Parts[0].Cell.SQL
	if column.IsArray {
		column.Parts = []Part{{Cell: Cell{SQL: "element", Type: column.Parts[0].Cell.Type}, Steps: column.Parts[0].Steps}}
	}
	value := r.SQL.Render("nonempty key value", struct {
		Text      string
		KeyNumber int
	}{r.Text(column), keyNumber})
	if column.IsArray {
		return r.eachElement(array, value)
	}
	return value
}

// Test is the conditions that a text must meet, with the joins that they need.
type Test struct{ Conditions, Joins []string }

// exclusion is the data of the templates that look a text up in a table.
type exclusion struct {
	Table       query.Relation
	Alias, Text string
	KeyNumber   int
}

// Passes tests a text against a filter. The name sets its joins apart from others of the same SELECT.
func (r Reader) Passes(name, text string, filter *config.Filter) Test {
	return r.passes(name, text, filter, filter.InvalidTexts)
}

func (r Reader) passes(name, text string, filter *config.Filter, invalid []string) Test {
	var test Test
	table, isLong := r.Lists[filter]
	switch {
	case isLong:
		join := exclusion{Table: table, Alias: name + "_listed", Text: text}
		test = Test{[]string{r.SQL.Render("not in joined list", join)}, []string{r.SQL.Render("join list", join)}}
	case len(filter.InvalidTexts) > 0:
		test.Conditions = []string{r.SQL.Render("not listed", struct {
			Text  string
			Texts []string
		}{text, invalid})}
	}
	if filter.Pattern != nil {
		test.Conditions = append(test.Conditions, r.SQL.Render("matches", struct {
			Text    string
			Pattern *javaregexp.Pattern
		}{text, filter.Pattern}))
	}
	return test
}

// KeyValue is an expression that gives a key value or NULL, with the joins that it needs.
type KeyValue struct {
	SQL   string
	Joins []string
}

// Blocked is an id's table of blocked values. The zero Blocked blocks nothing.
type Blocked struct {
	Applies bool
	Table   query.Relation
}

// KeyValue makes a column's key value from its normalized text.
func (r Reader) KeyValue(column Column, text string, blocked Blocked) KeyValue {
	key := column.Key
	invalid := slices.Compact(append([]string{""}, column.Filter.InvalidTexts...))
	test := r.passes(column.Name, text, column.Filter, invalid)
	if blocked.Applies && key.IsLimited() {
		join := exclusion{blocked.Table, column.Name + "_blocked", text, column.KeyNumber}
		wanted := "not blocked"
		if column.wantsBlocked {
			wanted = "is blocked"
		}
		test.Conditions = append(test.Conditions, r.SQL.Render(wanted, join))
		test.Joins = append(test.Joins, r.SQL.Render("join blocked", join))
	}
	value := struct {
		Text       string
		KeyNumber  int
		Conditions []string
	}{text, column.KeyNumber, test.Conditions}
	if test.Conditions == nil {
		return KeyValue{SQL: r.SQL.Render("nonempty key value", value)}
	}
	if _, isLong := r.Lists[column.Filter]; isLong || len(key.InvalidTexts) == 0 {
		value.Conditions = append([]string{r.SQL.Render("is not empty", text)}, test.Conditions...)
	}
	return KeyValue{r.SQL.Render("valid key value", value), test.Joins}
}

// Leader is the row's key value of smallest rank, given each column's.
func (r Reader) Leader(columns []Column, values []string) string {
	var best []string
	for from := 0; from < len(columns); {
		to := from + 1
		for to < len(columns) && columns[to].KeyNumber == columns[from].KeyNumber {
			to++
		}
		if to == from+1 {
			best = append(best, values[from])
		} else {
			best = append(best, r.SQL.Render("least value", values[from:to]))
		}
		from = to
	}
	switch {
	case len(best) == 1:
		return best[0]
	case strings.Contains(strings.Join(best, ""), " "):
		return r.SQL.Render("first value, by lines", best)
	}
	return r.SQL.Render("first value", best)
}
