package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/idunify/idunify/internal/diag"
)

// Sources returns the source columns of all attributes.
func (u *Unification) Sources() []*Source {
	var sources []*Source
	for _, master := range u.Masters {
		for _, attribute := range master.Attributes {
			sources = append(sources, attribute.Sources...)
		}
	}
	return sources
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
	for _, key := range table.KeyColumns {
		columns = append(columns, key.Column)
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

// EachFilter visits the filters of the keys that some id uses, and of the attributes.
func (u *Unification) EachFilter(visit func(name string, filter *Filter)) {
	for _, key := range u.Keys {
		if u.uses(key) {
			visit(key.Name, &key.Filter)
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
