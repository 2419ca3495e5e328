package transfer

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/normalize"
)

// ExactCells tells the ids and key values in a column of an output table, or is nil if it has none.
func ExactCells(u *config.Unification, table, column string) Exact {
	for _, id := range u.IDs {
		if slices.Contains(id.Outputs(), table) || id.IsLoopTable(table) {
			return func(string) bool { return true } // its other texts are names from the config
		}
	}
	if slices.ContainsFunc(u.IDs, func(id *config.ID) bool { return id.Name == diag.Fold(column) }) {
		return IsID
	}
	for _, source := range u.Tables {
		if source.Enriched() == table {
			return anyOf(keyTests(source, column, ""))
		}
	}
	for _, master := range u.Masters {
		at := slices.IndexFunc(master.Attributes, func(attribute *config.Attribute) bool { return attribute.Name == diag.Fold(column) })
		if master.Name == table && at >= 0 {
			return exactAttribute(master.Attributes[at])
		}
	}
	return nil
}

func exactAttribute(attribute *config.Attribute) Exact {
	if attribute.SourceID != nil {
		return IsID
	}
	var tests []Exact
	for _, source := range attribute.Sources {
		tests = append(tests, keyTests(source.Table, source.Column.Name, source.Path.Text)...)
	}
	return anyOf(tests)
}

func anyOf(tests []Exact) Exact {
	if tests == nil {
		return nil
	}
	return func(cell string) bool { return slices.ContainsFunc(tests, func(test Exact) bool { return test(cell) }) }
}

// keyTests has a test for each key that a table holds in a column, at a path or with "" as a whole.
func keyTests(table *config.Table, column, path string) []Exact {
	var tests []Exact
	for _, key := range table.KeyColumns {
		if part := key.Parts[0]; !key.IsComposite() && part.Column.Is(column) && part.Path.Text == path {
			tests = append(tests, isValueOf(key))
		}
	}
	return tests
}

// isValueOf takes a cell for a key value if the key accepts it, and its steps keep the sign that it starts with.
// So a formula is none just because the steps find some digits in it.
func isValueOf(key config.KeyColumn) Exact {
	matches := func(string) (bool, error) { return true, nil }
	if key.Filter.Pattern != nil {
		matcher, _ := javaregexp.NewMatcher(key.Filter.Pattern.Backtracking) // loading the config has compiled it
		matches = matcher.Find
	}
	return func(cell string) bool {
		value := normalize.Apply(key.Parts[0].Steps, cell)
		if !formulaStart.MatchString(value) || slices.Contains(key.Filter.InvalidTexts, value) || key.Key.IgnorePlaceholders && normalize.IsPlaceholder(cell) {
			return false
		}
		isValid, err := matches(value)
		return isValid && err == nil
	}
}
