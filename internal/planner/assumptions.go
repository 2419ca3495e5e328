package planner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/sqltype"
)

func (p *planner) header() []string {
	target := strings.TrimSuffix(p.Target.Dialect+" with "+p.Target.Connector, " with ")
	lines := []string{
		fmt.Sprintf("Compiled by idunify: the %s run of unification %s, for %s.", p.Record.Mode, p.Config.Name, target),
		"Run the statements in order, and stop at the first that fails. Each ends with a semicolon at the end of a line.",
		"The script takes no lock, so let nothing else write to the output schema meanwhile.",
		"",
	}
	if p.Sources != nil {
		lines = append(lines, "It assumes, and checks, that the source columns have the types that they had when it was compiled.")
	} else {
		lines = append(lines,
			"It was compiled without the column types. It assumes, and checks, that:",
			"  - each table's time column exists and is an integer",
			"  - key columns are varchar or integers",
			"  - the source columns of an attribute share a type, as do the order_by columns of one priority")
	}
	for _, filter := range p.filters() {
		if filter.Pattern != nil && filter.Pattern.Linear == "" && !p.Target.Can.Backtracking {
			return append(lines, "A valid_regexp needs the function "+javaregexp.FunctionName+", which only `idunify run` provides.")
		}
	}
	return lines
}

func (p *planner) filters() []*config.Filter {
	var filters []*config.Filter
	p.Config.EachFilter(func(_ string, filter *config.Filter) { filters = append(filters, filter) })
	return filters
}

// checkScriptNames refuses a name that could end a line, since a script's reader splits it by lines.
func checkScriptNames(input Input) error {
	var problems diag.Problems
	check := func(at diag.Position, names ...string) {
		for _, name := range names {
			if strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) }) {
				problems.Add(at, "rename it in a view, or use `idunify run`", "the name %q has a control character, which a script can't hold", name)
			}
		}
	}
	check(diag.Position{}, input.Schema.Name)
	for _, table := range input.Config.Tables {
		check(table.At, table.Catalog, table.Database, table.Name)
		check(table.At, sqltype.Names(input.Sources.Of(table).Columns)...)
		for _, column := range input.Config.NamedColumns(table) {
			check(column.At, column.Name)
		}
	}
	return problems.Err()
}

// expectation is a row of the checks on the source columns.
type expectation struct {
	Table                  int
	Column, Label, Pattern string
}

// schemaTables is the data of plan/source_columns.
type schemaTables struct {
	Schema struct {
		Catalog, Schema string
		Tables          []string
	}
	Tables []numberedName
}

type numberedName struct {
	Number int
	Name   string
}

// checkSourceTypes makes a wrong assumption fail the script, where a cast would change the result in silence.
func (p *planner) checkSourceTypes() {
	var schemas []*schemaTables
	for _, table := range p.Config.Tables {
		found := p.Sources.Of(table)
		schema, name := strings.ToLower(found.Schema), strings.ToLower(found.Name)
		i := slices.IndexFunc(schemas, func(s *schemaTables) bool { return s.Schema.Catalog == found.Catalog && s.Schema.Schema == schema })
		if i < 0 {
			i, schemas = len(schemas), append(schemas, &schemaTables{})
			schemas[i].Schema.Catalog, schemas[i].Schema.Schema = found.Catalog, schema
		}
		schemas[i].Schema.Tables = append(schemas[i].Schema.Tables, name)
		schemas[i].Tables = append(schemas[i].Tables, numberedName{table.Number, name})
	}
	var branches []branch
	for _, schema := range schemas {
		branches = append(branches, branch{p.sql.Render("plan/source_columns", schema), 4})
	}
	p.sourceColumns = p.gather(&p.prepare, "source_columns", "", branches)
	p.assert("plan/assert_types", p.expectedTypes())
	if p.Sources == nil {
		p.assert("assert alike", p.expectedAlike())
	}
}

// assert checks groups of expectations, never parting one.
func (p *planner) assert(template string, groups [][]expectation) {
	size := func(group []expectation) (stages, text int) {
		for _, e := range group {
			text += 50 + len(e.Column) + len(e.Label) + len(e.Pattern)
		}
		return 0, text
	}
	for _, batch := range batches(p, groups, size) {
		p.addStatements(&p.prepare, p.sql.Render(template, struct {
			Expected []expectation
			Columns  string
		}{slices.Concat(batch...), p.sourceColumns}))
	}
}

func (p *planner) expectedTypes() [][]expectation {
	var all [][]expectation
	seen := map[expectation]bool{}
	expect := func(table *config.Table, name, assumed string) {
		column, exists := p.Sources.Of(table).Column(name)
		e := expectation{table.Number, strings.ToLower(name), table.Alias + "." + name, assumed}
		if column.Type != "" {
			e.Pattern = "^" + regexp.QuoteMeta(column.Type.Lower()) + "$"
		}
		if exists && !seen[e] {
			seen[e], all = true, append(all, []expectation{e})
		}
	}
	for _, table := range p.Config.Tables {
		expect(table, table.Time.Name, sqltype.IntegerPattern)
		for _, key := range table.KeyColumns {
			if slices.ContainsFunc(table.IDs, func(id *config.ID) bool { return id.KeyNumber(key.Key) > 0 }) {
				expect(table, key.Name, sqltype.TextPattern+"|"+sqltype.IntegerPattern)
			}
		}
	}
	for _, s := range p.Config.Sources() {
		expect(s.Table, s.Column.Name, sqltype.PlainPattern)
		expect(s.Table, s.OrderBy.Name, sqltype.PlainPattern)
	}
	return all
}

func (p *planner) expectedAlike() [][]expectation {
	var all [][]expectation
	expect := func(label string, sources []*config.Source, column func(*config.Source) string) {
		var group []expectation
		for _, s := range sources {
			group = append(group, expectation{Table: s.Table.Number, Column: strings.ToLower(column(s)), Label: label})
		}
		if len(group) > 1 {
			all = append(all, group)
		}
	}
	for _, master := range p.Config.Masters {
		for _, attribute := range master.Attributes {
			name := master.Name + "." + attribute.Name
			expect("the sources of "+name, attribute.Sources, func(s *config.Source) string { return s.Column.Name })
			for _, pool := range attribute.Pools() {
				if !allByTime(pool) {
					expect(fmt.Sprintf("the order_by columns of %s at priority %d", name, pool[0].Priority), pool, func(s *config.Source) string {
						column, _ := p.Sources.OrderColumn(s)
						return column.Name
					})
				}
			}
		}
	}
	return all
}
