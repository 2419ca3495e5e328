package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/diag"
)

// Sources returns the source columns of all attributes.
func (u *Unification) Sources() []*Source {
	return u.SourcesBy(func(Aggregate) bool { return true })
}

// FindID returns the id of that name, or the first id if the name is empty.
func (u *Unification) FindID(name string) (*ID, error) {
	var names []string
	for _, id := range u.IDs {
		if name == "" || id.Name == diag.Fold(name) {
			return id, nil
		}
		names = append(names, id.Name)
	}
	return nil, diag.Errorf("unknown id %q; %s", name, diag.Suggest(name, names))
}

// NamedColumns returns every mention of one of the table's columns.
func (u *Unification) NamedColumns(table *Table) []Column {
	columns := append([]Column{table.Time}, table.IncrementalColumns...)
	for _, name := range PinColumns {
		if table.HoldsPins {
			columns = append(columns, Column{name, table.At})
		}
	}
	for _, part := range table.KeyParts() {
		columns = append(columns, part.Column)
	}
	for _, master := range u.Masters {
		for _, attribute := range master.Attributes {
			for _, source := range attribute.Sources {
				if source.Table == table {
					columns = append(columns, source.Column, source.OrderBy)
				}
			}
		}
	}
	return slices.DeleteFunc(columns, func(column Column) bool { return column.Name == "" })
}

// Conditions returns each `where` on the table's rows.
func (u *Unification) Conditions(table *Table) []Code {
	if table.Where.SQL == "" {
		return u.attributeConditions(table)
	}
	return append([]Code{table.Where}, u.attributeConditions(table)...)
}

// attributeConditions returns the `where` of each source column of the table, without repeats.
func (u *Unification) attributeConditions(table *Table) []Code {
	var conditions []Code
	for _, s := range u.Sources() {
		if s.Table == table && s.Where.SQL != "" && !slices.ContainsFunc(conditions, func(c Code) bool { return c.SQL == s.Where.SQL }) {
			conditions = append(conditions, s.Where)
		}
	}
	return conditions
}

// CodeMentions reports whether a `where` or an `expression` on the table may name a column.
func (u *Unification) CodeMentions(table *Table, column string) bool {
	return slices.ContainsFunc(u.Conditions(table), func(condition Code) bool { return condition.Mentions(column) }) ||
		slices.ContainsFunc(table.KeyParts(), func(part Part) bool { return part.Expression.Mentions(column) })
}

// MastersRunCode reports whether building a master table may run SQL of the config's on the table's enriched rows.
func (u *Unification) MastersRunCode(table *Table) bool {
	return u.attributeConditions(table) != nil ||
		len(u.Masters) > 0 && slices.ContainsFunc(table.KeyParts(), func(part Part) bool { return part.Expression.SQL != "" })
}

// HasMasterOf reports whether a master table of the id takes an attribute from the table.
func (u *Unification) HasMasterOf(id *ID, table *Table) bool {
	readsTable := func(attribute *Attribute) bool {
		return slices.ContainsFunc(attribute.Sources, func(s *Source) bool { return s.Table == table })
	}
	return slices.ContainsFunc(u.Masters, func(master *Master) bool {
		return master.ID == id && slices.ContainsFunc(master.Attributes, readsTable)
	})
}

// EachFilter visits the filters of the key columns that some id uses, and of the attributes.
func (u *Unification) EachFilter(visit func(name string, filter *Filter)) {
	seen := map[*Filter]bool{}
	for _, table := range u.Tables {
		for _, column := range table.KeyColumns {
			if u.uses(column.Key) && !seen[column.Filter] {
				seen[column.Filter] = true
				visit(column.Key.Name, column.Filter)
			}
		}
	}
	for _, master := range u.Masters {
		for _, attribute := range master.Attributes {
			visit(attribute.Name, &attribute.Filter)
		}
	}
}

func (u *Unification) uses(key *Key) bool {
	return slices.ContainsFunc(u.IDs, func(id *ID) bool { return id.KeyNumber(key) > 0 })
}

// Exclusion words the change to the config that makes a value of the key invalid.
func (k *Key) Exclusion(value string) string {
	const longestRepeated = 10
	quote := func(text string) string { return strings.ReplaceAll(strconv.Quote(text), "${", "$${") }
	if diag.Shortened(value) != value {
		return `valid_regexp: "^.{1,200}$"`
	}
	if len(k.InvalidTexts) > longestRepeated {
		return "add " + quote(value) + " to invalid_texts"
	}
	var texts []string
	for _, text := range append(slices.Clone(k.InvalidTexts), value) {
		texts = append(texts, quote(text))
	}
	return "invalid_texts: [" + strings.Join(texts, ", ") + "]"
}

// SameSource reports whether two entries of `tables` name one table.
func (t *Table) SameSource(other *Table) bool {
	return diag.Fold(t.Name) == diag.Fold(other.Name) && diag.Fold(t.Database) == diag.Fold(other.Database) &&
		diag.Fold(t.Catalog) == diag.Fold(other.Catalog)
}
