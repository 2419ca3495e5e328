package script

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/sqltype"
)

// header says how to run the script, and what it assumes.
func header(input Input) []string {
	target := strings.TrimSuffix(input.Target.Dialect+" with "+input.Target.Connector, " with ")
	lines := []string{
		fmt.Sprintf("Compiled by idunify: the %s run of unification %s, for %s.", plan.ModeName(input.Incremental), input.Config.Name, target),
		"Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.",
		"The script takes no lock, so let nothing else write to the output schema meanwhile.",
		"",
	}
	if input.Sources != nil {
		lines = append(lines, "It assumes, and checks, that the source columns have the types that they had when it was compiled.")
	} else {
		lines = append(lines,
			"It was compiled without the column types. It assumes, and checks, that:",
			"  - each table's time column exists and is an integer",
			"  - key columns and expressions are varchar or integers, and a column with a path is JSON text",
			"  - the source columns of an attribute share a type, as do the order_by columns of one priority",
			"  - an order_by column of text compares as text, which is not so where `idunify load` found only numbers or dates")
		if input.Incremental && !input.AppendOnly {
			lines = append(lines, "Without the types, it also copies each source whole. Compile with --engine or --data to save that.")
		}
	}
	needsFunction := false
	input.Config.EachFilter(func(_ string, filter *config.Filter) {
		needsFunction = needsFunction || filter.Pattern != nil && filter.Pattern.Linear == "" && !input.Target.Can.Backtracking
	})
	if needsFunction {
		lines = append(lines, "A valid_regexp needs the function "+javaregexp.FunctionName+", which only `idunify run` provides.")
	}
	return lines
}

// checkNames refuses a name that could end a line, since a script's reader splits it by lines.
func checkNames(input Input) error {
	var problems diag.Problems
	check := func(at diag.Position, names ...string) {
		for _, name := range names {
			if strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) }) {
				problems.Add(at, "rename it in a view, or use `idunify run`", "the name %q has a control character, which a script can't hold", name)
			}
		}
	}
	check(diag.Position{}, input.Schema.Name)
	for _, table := range input.Config.SourceTables() {
		check(table.At, table.Catalog, table.Database, table.Name)
		check(table.At, sqltype.Names(input.Sources.Of(table).Columns)...)
		for _, column := range input.Config.NamedColumns(table) {
			check(column.At, column.Name)
		}
	}
	return problems.Err()
}
