package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
)

// What a script without column types assumes of a column.
const (
	anInteger = "an integer"
	aKey      = "varchar or an integer"
	aText     = "JSON as varchar"
	aScalar   = "a plain value"
	aNumber   = "a number"
)

var assumedTypes = [][2]string{
	{anInteger, sqltype.IntegerPattern}, {aKey, sqltype.TextPattern + "|" + sqltype.IntegerPattern}, {aScalar, sqltype.PlainPattern},
	{aText, sqltype.TextPattern},
}

// expectation is what the script needs of one source column.
type expectation struct {
	table                 int
	column, label, wanted string
}

// claim is expectations that one check must see together. Its problem names that check's template.
type claim struct {
	problem  string
	expected []expectation
}

// checkSourceColumns makes a wrong assumption fail the script, where a cast would change the result in silence.
func (w *writer) checkSourceColumns() {
	w.listSourceColumns()
	claims := slices.Concat(w.typeClaims(), w.orderClaims())
	if w.Sources == nil {
		claims = append(claims, w.likenessClaims()...)
	}
	size := func(c claim) query.Size { return query.Size{Text: len(fmt.Sprint(c.expected)) + 20*len(c.expected)} }
	for _, batch := range query.Batches(claims, w.Target.Can.Stages, size) {
		var problems []string
		for _, problem := range []string{"wrong types", "another order", "unlike types"} {
			if rows := w.expectedRows(batch, problem); rows != nil {
				problems = append(problems, w.columnProblem(problem, rows))
			}
		}
		w.assert("The source columns must be what this script was compiled for.", problems...)
	}
}

func (w *writer) expectedRows(claims []claim, problem string) [][]string {
	var rows [][]string
	for _, c := range claims {
		for _, e := range c.expected {
			if c.problem == problem {
				rows = append(rows, []string{fmt.Sprint(e.table), w.Target.Literal(e.column), w.Target.Literal(e.label), w.Target.Literal(e.wanted)})
			}
		}
	}
	return rows
}

func (w *writer) columnProblem(problem string, expected [][]string) string {
	var patterns [][]string
	assumptions := assumedTypes
	if w.Config.SummedSources() != nil {
		assumptions = append(slices.Clone(assumptions), [2]string{aNumber, sqltype.SummablePattern})
	}
	for _, assumed := range assumptions {
		patterns = append(patterns, []string{w.Target.Literal(assumed[0]), w.Target.Literal(assumed[1])})
	}
	name := map[string]string{"wrong types": "expected_types", "another order": "expected_orders", "unlike types": "expected_alike"}[problem]
	return w.sql.Render("problem: "+problem, struct {
		Expected, Patterns, Columns   query.Relation
		ByPattern                     bool
		CommentPrefix, CommentOfEmpty string
	}{
		w.sql.DefineValues(name, []string{"table_id", "column_name", "label", "wanted"}, expected),
		w.sql.DefineValues("patterns", []string{"wanted", "pattern"}, patterns), w.sourceColumns,
		w.Sources == nil, sqltype.CommentPrefix, sqltype.Column{TextOrder: sqltype.AsAny}.Comment(),
	})
}

// listSourceColumns defines the relation of the source columns, through tables if they are in many schemas.
func (w *writer) listSourceColumns() {
	var schemas []layout.Schema
	tablesOf := map[layout.Schema][]*config.Table{}
	for _, table := range w.Config.Tables {
		found := w.Sources.Of(table)
		schema := layout.Schema{Catalog: found.Catalog, Name: strings.ToLower(found.Schema)}
		if tablesOf[schema] == nil {
			schemas = append(schemas, schema)
		}
		tablesOf[schema] = append(tablesOf[schema], table)
	}
	var selects []string
	for _, schema := range schemas {
		selects = append(selects, w.columnsInSchema(schema, tablesOf[schema]))
	}
	// One statement may mention the relation three times.
	if batches := query.Batches(selects, w.Target.Can.Stages/5, w.sql.Size); len(batches) > 1 {
		selects = []string{w.sql.Render("all", w.collect("source_columns", selects))}
	}
	w.sourceColumns = w.sql.Define("source_columns", "", w.sql.Render("union", selects))
}

// collect builds one table from any number of SELECTs.
func (w *writer) collect(label string, selects []string) plan.Table {
	batches := query.Batches(selects, w.Target.Can.Stages, w.sql.Size)
	if len(batches) == 1 {
		w.buildOwn(plan.Table{Label: label}, "The columns of some sources.", w.sql.Render("union", selects))
		return plan.Table{Label: label}
	}
	var parts []string
	for i, batch := range batches {
		parts = append(parts, w.sql.Render("all", w.collect(fmt.Sprint(label, "_", i+1), batch)))
	}
	return w.collect(label+"_joined", parts)
}

func (w *writer) columnsInSchema(schema layout.Schema, tables []*config.Table) string {
	var names []string
	var numbered [][]string
	for _, table := range tables {
		name := strings.ToLower(w.Sources.Of(table).Name)
		names, numbered = append(names, name), append(numbered, []string{fmt.Sprint(table.Number), w.Target.Literal(name)})
	}
	columns := w.sql.Render("catalog/columns", struct {
		Catalog, Schema string
		Tables          []string
	}{schema.Catalog, schema.Name, names})
	hidden := ""
	if slices.ContainsFunc(tables, func(table *config.Table) bool { return w.Sources.Of(table).HasFractions }) {
		hidden = source.MicrosecondsColumn
	}
	return w.sql.Render("numbered columns", struct {
		Hidden          string
		Columns, Tables query.Relation
	}{
		hidden,
		w.sql.Define("columns_in_"+schema.Name, "", columns), w.sql.DefineValues("tables_in_"+schema.Name, []string{"table_id", "table_name"}, numbered),
	})
}

// columnDigests has table_id and digest, as source.Table.Digest computes it.
func (w *writer) columnDigests() query.Relation {
	return w.sql.Define("column_digests", "", w.sql.Render("column digests", w.sourceColumns))
}

func expect(table *config.Table, column, wanted string) expectation {
	return expectation{table.Number, strings.ToLower(column), table.Alias + "." + column, wanted}
}

func (w *writer) typeClaims() []claim {
	var claims []claim
	seen := map[expectation]bool{}
	add := func(table *config.Table, name, wanted string) {
		column, exists := w.Sources.Of(table).Column(name)
		if w.Sources != nil {
			wanted = column.Type.Lower()
		}
		if e := expect(table, name, wanted); exists && !seen[e] {
			seen[e], claims = true, append(claims, claim{"wrong types", []expectation{e}})
		}
	}
	for _, table := range w.Config.Tables {
		add(table, table.Time.Name, anInteger)
		for _, key := range table.KeyColumns {
			if slices.ContainsFunc(table.IDs, func(id *config.ID) bool { return id.KeyNumber(key.Key) > 0 }) {
				for _, part := range key.Parts {
					add(table, part.Column.Name, assumedOf(part.Path, aKey))
				}
			}
		}
	}
	for _, s := range w.Config.Sources() {
		add(s.Table, s.Column.Name, assumedOf(s.Path, aScalar))
		add(s.Table, s.OrderBy.Name, aScalar)
	}
	for _, s := range w.Config.SummedSources() {
		add(s.Table, s.Column.Name, aNumber)
	}
	return claims
}

func assumedOf(path config.Path, withoutPath string) string {
	if path.IsSet() {
		return aText
	}
	return withoutPath
}

// checkExpressions makes sure that each key's expression gives what the script was compiled for: one text or integer, or an array.
func (w *writer) checkExpressions() {
	for _, table := range w.Config.Tables {
		var problems []string
		for _, part := range table.KeyParts() {
			if part.Expression.SQL == "" {
				continue
			}
			found := w.Sources.Of(table)
			data := struct{ Code, Table, Pattern, Message string }{
				part.Expression.Bracketed(), found.SQL(), sqltype.TextPattern + "|" + sqltype.IntegerPattern,
				"an expression of " + table.Alias + " has a type that this script was not compiled for. Compile it again with --engine.",
			}
			if typ := found.ExpressionTypes[part.Expression.SQL]; typ.Kind() == sqltype.Nested {
				data.Pattern = `^array|\]$`
			} else if typ != "" && typ.Kind() != sqltype.Text && typ.Kind() != sqltype.Integer {
				data.Pattern = "^" + regexp.QuoteMeta(typ.Lower()) + "$"
			}
			problems = append(problems, w.sql.Render("problem: type of expression", data))
		}
		if problems != nil {
			w.assert("The expressions of "+table.Alias+" must give what this script was compiled for.", problems...)
		}
	}
}

// orderClaims are on the comments by which a loaded text column compares as numbers or times. A view of files has none.
func (w *writer) orderClaims() []claim {
	var claims []claim
	seen := map[expectation]bool{}
	add := func(table *config.Table, name string) {
		found := w.Sources.Of(table)
		column, exists := found.Column(name)
		if e := expect(table, name, column.Comment()); exists && found.Catalog != layout.MemoryCatalog && !seen[e] {
			seen[e], claims = true, append(claims, claim{"another order", []expectation{e}})
		}
	}
	for _, s := range w.Config.Sources() {
		add(s.Table, s.OrderBy.Name)
	}
	for _, s := range w.Config.SourcesBy(config.Aggregate.ReadsNumbers) {
		add(s.Table, s.Column.Name)
	}
	return claims
}

// likenessClaims are on the columns that are merged or compared without a cast.
func (w *writer) likenessClaims() []claim {
	var claims []claim
	add := func(label string, sources []*config.Source, column func(*config.Source) string) {
		alike := claim{problem: "unlike types"}
		for _, s := range sources {
			alike.expected = append(alike.expected, expectation{s.Table.Number, strings.ToLower(column(s)), label, "alike"})
		}
		if len(sources) > 1 {
			claims = append(claims, alike)
		}
	}
	orderColumn := func(s *config.Source) string {
		column, _ := w.Sources.OrderColumn(s)
		return column.Name
	}
	for _, master := range w.Config.Masters {
		for _, attribute := range master.Attributes {
			name := master.Name + "." + attribute.Name
			if !attribute.Aggregate.Counts() && !slices.ContainsFunc(attribute.Sources, func(s *config.Source) bool { return s.Path.IsSet() }) {
				add("the sources of "+name, attribute.Sources, func(s *config.Source) string { return s.Column.Name })
			}
			for _, pool := range attribute.Pools() {
				if attribute.Aggregate == "" && !config.OrderedByTime(pool) {
					add(fmt.Sprintf("the order_by columns of %s at priority %d", name, pool[0].Priority), pool, orderColumn)
				}
			}
		}
	}
	return claims
}
