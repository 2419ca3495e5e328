package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/sqltype"
)

type checker struct {
	tables             Tables
	target             dialect.Target
	problems, warnings diag.Problems
}

// Check finds the columns that the config needs and the sources lack or hold in a wrong type.
// Sources that are not among the tables are passed over.
func (ts Tables) Check(u *config.Unification, target dialect.Target) (warnings, problems diag.Problems) {
	c := checker{tables: ts, target: target}
	for _, table := range u.Tables {
		if _, found := ts[table]; found {
			c.keys(table)
			c.time(table, needsTime(u, table))
			c.enriched(table)
		}
	}
	for _, id := range u.IDs {
		if id.Pins != nil {
			c.pins(id.Pins)
		}
	}
	for _, master := range u.Masters {
		for _, attribute := range master.Attributes {
			for _, pool := range attribute.Pools() {
				c.pool(attribute, pool)
			}
		}
	}
	if target.Can.Backtracking {
		c.patterns(u)
	}
	return c.warnings, c.problems
}

// patterns refuses the first valid_regexp that could hang a worker. Finding one takes a second.
func (c *checker) patterns(u *config.Unification) {
	var text string
	var found bool
	u.EachFilter(func(_ string, filter *config.Filter) {
		if found || filter.Pattern == nil {
			return
		}
		text, found = filter.Pattern.Runaway()
		if found {
			c.problems.Add(filter.PatternAt, "avoid a repeat inside a repeat, as in (a+)+",
				"valid_regexp takes too long on a text such as %q, and the server has no time limit for it", text)
		}
	})
}

func needsTime(u *config.Unification, table *config.Table) bool {
	return slices.ContainsFunc(table.IDs, func(id *config.ID) bool { return id.Persistent }) ||
		slices.ContainsFunc(u.OrderedSources(), func(s *config.Source) bool { return s.Table == table && s.OrderBy.Name == "" })
}

func (c *checker) column(table *config.Table, wanted config.Column) (sqltype.Column, bool) {
	found, known := c.tables[table]
	column, ok := found.Column(wanted.Name)
	if known && !ok {
		fix := diag.Suggest(wanted.Name, sqltype.Names(found.Columns))
		outer, inner, _ := strings.Cut(wanted.Name, ".")
		if _, isNested := found.Column(outer); isNested && inner != "" {
			fix = fmt.Sprintf("for a nested field, write column: %s, path: %s", outer, inner)
		}
		c.problems.Add(wanted.At, fix, "table %q has no column %q", table.Name, wanted.Name)
	}
	return column, known && ok
}

func (c *checker) keys(table *config.Table) {
	for _, key := range table.KeyColumns {
		for _, part := range key.Parts {
			if part.Column.Name != "" {
				c.keyPart(table, part, key.IsComposite())
			}
		}
	}
	for _, wanted := range table.IncrementalColumns {
		c.column(table, wanted)
	}
}

func (c *checker) pins(table *config.Table) {
	for _, name := range config.PinColumns {
		column, ok := c.column(table, config.Column{Name: name, At: table.At})
		if ok && !column.Type.IsKey() {
			c.problems.Add(table.At, "make it varchar", "column %q of the pins in %q is %s", name, table.Name, column.Type.Lower())
		}
	}
}

func (c *checker) keyPart(table *config.Table, part config.Part, mayBeDate bool) {
	column, ok := c.column(table, part.Column)
	switch kind := column.Type.Kind(); {
	case !ok:
	case part.Path.IsSet():
		c.path(column, part.Path)
	case kind == sqltype.Nested:
		c.problems.Add(part.Column.At, `add path: "[*]" for every element of an array, or path: NAME for a field`,
			"key column %q of table %q is %s, and a key is one text", column.Name, table.Name, column.Type.Lower())
	case !column.Type.IsKey() && (kind != sqltype.Date || !mayBeDate):
		c.problems.Add(part.Column.At, fmt.Sprintf("if it holds whole numbers, write expression: 'CAST(%s AS BIGINT)' in place of column", dialect.Identifier(column.Name)),
			"key column %q of table %q is %s, whose text differs between engines", column.Name, table.Name, column.Type.Lower())
	}
}

func (c *checker) path(column sqltype.Column, path config.Path) {
	route, err := RouteOf(column.Type, path)
	switch shape, _ := route.End.Parts(); {
	case err != nil:
		c.problems.Add(path.At, "", "the path %q does not fit column %q: %v", path.Text, column.Name, err)
	case shape == sqltype.Array && !path.FansOut():
		c.warnings.Add(path.At, fmt.Sprintf("write %q", path.Text+config.EveryElement), "the path %q ends at an array, which gives no value", path.Text)
	case !route.EndsInJSON && !route.End.IsKey():
		c.warnings.Add(path.At, "", "the path %q ends at %s, which gives no value", path.Text, route.End.Lower())
	}
}

func (c *checker) time(table *config.Table, needed bool) {
	if _, exists := c.tables[table].Column(table.Time.Name); table.Time.Name == "" || !exists && table.TimeIsDefault {
		if needed && table.TimeIsDefault {
			c.warnings.Add(table.At, "set time_column, to null if there is none", "table %q has no column \"time\", so its rows are not ordered by time", table.Name)
		}
		return
	}
	if column, ok := c.column(table, table.Time); ok && column.Type.Kind() != sqltype.Integer && column.Type.Kind() != sqltype.Text && !column.Type.IsTime() {
		c.problems.Add(table.Time.At, "set time_column to another column, or to null",
			"time column %q of table %q is %s, and must be an integer, a date, a timestamp or ISO 8601 text", column.Name, table.Name, column.Type.Lower())
	}
}

func (c *checker) enriched(table *config.Table) {
	for _, id := range table.IDs {
		if _, taken := c.tables[table].Column(id.Name); taken {
			c.problems.Add(id.At, "rename the id", "%s would have two columns named %s: the source has one too", table.Enriched(), id.Name)
		}
	}
	for _, column := range c.tables[table].Columns {
		if !c.target.StoresName(column.Name) {
			c.problems.Add(table.At, "read the table through a view that renames or leaves out the column, or write to an Iceberg catalog",
				"%s can't store a column named %q, which %s would have", c.target.Connector, column.Name, table.Enriched())
		}
		if stored := c.target.StoredType(string(column.Type)); stored != string(column.Type) {
			c.warnings.Add(table.At, "", "column %q is %s, which %s can't store, so it is %s in %s",
				column.Name, column.Type, c.target.Connector, stored, table.Enriched())
		}
	}
}

func (c *checker) pool(attribute *config.Attribute, pool []*config.Source) {
	complete := true
	var kinds []string
	for _, s := range pool {
		own, ok := c.column(s.Table, s.Column)
		if ok && s.Path.IsSet() {
			c.path(own, s.Path)
		}
		complete = complete && ok
		if s.OrderBy.Name != "" {
			_, ok = c.column(s.Table, s.OrderBy)
			complete = complete && ok
		}
		if column, _ := c.tables.OrderColumn(s); column.Name != "" {
			kinds = append(kinds, fmt.Sprintf("%s.%s is %s", s.Table.Alias, column.Name, column.Type.Lower()))
		}
	}
	if complete && attribute.Aggregate == "" && c.tables.PoolOrder(pool) == "" {
		at := pool[0].Column.At
		if i := slices.IndexFunc(pool, func(s *config.Source) bool { return s.OrderBy.Name != "" }); i >= 0 {
			at = pool[i].OrderBy.At
		}
		c.problems.Add(at, "within one priority, order_by must be all numbers, all times or all text",
			"the sources of attribute %q at priority %d can't be compared: %q", attribute.Name, pool[0].Priority, kinds)
	}
}
