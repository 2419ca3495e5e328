package source

import (
	"fmt"
	"slices"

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
		if text, found = filter.Pattern.Runaway(); found {
			c.problems.Add(filter.PatternAt, "avoid a repeat inside a repeat, as in (a+)+",
				"valid_regexp takes too long on a text such as %q, and the server has no time limit for it", text)
		}
	})
}

func needsTime(u *config.Unification, table *config.Table) bool {
	return slices.ContainsFunc(table.IDs, func(id *config.ID) bool { return id.Persistent }) ||
		slices.ContainsFunc(u.Sources(), func(s *config.Source) bool { return s.Table == table && s.OrderBy.Name == "" })
}

func (c *checker) column(table *config.Table, wanted config.Column) (sqltype.Column, bool) {
	found, known := c.tables[table]
	column, ok := found.Column(wanted.Name)
	if known && !ok {
		c.problems.Add(wanted.At, diag.Suggest(wanted.Name, sqltype.Names(found.Columns)), "table %q has no column %q", table.Name, wanted.Name)
	}
	return column, known && ok
}

func (c *checker) keys(table *config.Table) {
	for _, key := range table.KeyColumns {
		if column, ok := c.column(table, key.Column); ok && !column.Type.IsKey() {
			c.problems.Add(key.At, "a key must be varchar, char, an integer, a decimal without a fraction, or uuid; cast it in a view",
				"key column %q of table %q is %s, whose text differs between engines", key.Name, table.Name, column.Type.Lower())
		}
	}
	for _, wanted := range table.IncrementalColumns {
		c.column(table, wanted)
	}
}

func (c *checker) time(table *config.Table, needed bool) {
	if _, exists := c.tables[table].Column(table.Time.Name); table.Time.Name == "" || !exists && table.TimeIsDefault {
		if needed && table.TimeIsDefault {
			c.warnings.Add(table.At, "set time_column, to null if there is none", "table %q has no column \"time\", so its rows are not ordered by time", table.Name)
		}
		return
	}
	if column, ok := c.column(table, table.Time); ok && column.Type.Kind() != sqltype.Integer && !column.Type.IsTime() {
		c.problems.Add(table.Time.At, "set time_column to another column, or to null",
			"time column %q of table %q is %s, and must be an integer, a date or a timestamp", column.Name, table.Name, column.Type.Lower())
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
		_, ok := c.column(s.Table, s.Column)
		if complete = complete && ok; s.OrderBy.Name != "" {
			_, ok = c.column(s.Table, s.OrderBy)
			complete = complete && ok
		}
		if column, _ := c.tables.OrderColumn(s); column.Name != "" {
			kinds = append(kinds, fmt.Sprintf("%s.%s is %s", s.Table.Alias, column.Name, column.Type.Lower()))
		}
	}
	if complete && c.tables.PoolOrder(pool) == "" {
		at := pool[0].Column.At
		if i := slices.IndexFunc(pool, func(s *config.Source) bool { return s.OrderBy.Name != "" }); i >= 0 {
			at = pool[i].OrderBy.At
		}
		c.problems.Add(at, "within one priority, order_by must be all numbers, all times or all text",
			"the sources of attribute %q at priority %d can't be compared: %q", attribute.Name, pool[0].Priority, kinds)
	}
}
