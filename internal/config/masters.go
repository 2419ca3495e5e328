package config

import (
	"slices"

	"github.com/idunify/idunify/internal/diag"
)

var (
	masterFields    = []string{"name", "canonical_id", "persistent_id", "changed_at", "attributes"}
	attributeFields = []string{
		"name", "array_elements", "distinct", "prefer", "aggregate", "valid_regexp", "invalid_texts", "source_columns", "source_canonical_id", "source_persistent_id",
	}
	sourceFields = []string{"table", "column", "path", "where", "priority", "order", "order_by"}
)

func (o object) master() *Master {
	master := &Master{HasChangedAt: o.flag("changed_at")}
	master.Name, master.At = o.name(o.required("name"))
	if field := o.exactlyOne("canonical_id", "persistent_id"); field != "" {
		master.ID = o.findID(o.optional(field), field)
	}
	if master.ID != nil && master.addsColumn(master.ID.Name) {
		o.problems.Add(master.At, "rename the id", "master table %q would have two columns named %s", master.Name, master.ID.Name)
	}
	var attributes registry[*Attribute]
	for _, entry := range o.objects(o.list(o.optional("attributes"), "attributes", 0, maxAttributes), "an attribute", attributeFields) {
		name, at := o.name(entry.required("name"))
		if master.addsColumn(name) || master.ID != nil && name == master.ID.Name {
			o.problems.Add(at, "rename the attribute", "master table %q would have two columns named %s", master.Name, name)
		}
		attribute := entry.attribute(Column{name, at}, master.ID)
		entry.checkAggregate(attribute)
		attributes.add(o.decoder, "attribute", name, at, attribute)
		master.Attributes = append(master.Attributes, attribute)
	}
	return master
}

// addsColumn reports whether a column of that name follows the attributes.
func (m *Master) addsColumn(name string) bool {
	return name == "time" || m.HasChangedAt && name == ChangedAtColumn
}

func (o object) attribute(name Column, id *ID) *Attribute {
	attribute := &Attribute{Name: name.Name, Filter: o.filter(), ArrayElements: o.integer("array_elements", 0, 1, maxArrayElements)}
	attribute.Aggregate, attribute.Distinct = o.aggregate(), o.flag("distinct")
	for _, node := range o.list(o.optional("prefer"), "prefer", 0, maxPreferred) {
		if text, ok := o.text(node, "a preferred text"); ok && !slices.Contains(attribute.Prefer, text) {
			attribute.Prefer = append(attribute.Prefer, text)
		}
	}
	field := o.exactlyOne("source_columns", "source_canonical_id", "source_persistent_id")
	if field != "source_columns" {
		attribute.SourceID = o.findID(o.optional(field), field)
		return attribute
	}
	ascending := map[int]bool{}
	for i, entry := range o.objects(o.list(o.optional(field), field, 1, noLimit), "a source column", sourceFields) {
		source := entry.source(name, id, i+1)
		if first, pooled := ascending[source.Priority]; pooled && first != source.First && attribute.Aggregate == "" {
			o.problems.Add(entry.node.At, "give it the same order, or another priority", "priority %d mixes order first and last", source.Priority)
		}
		ascending[source.Priority] = source.First
		attribute.Sources = append(attribute.Sources, source)
	}
	return attribute
}

func (o object) source(attribute Column, id *ID, position int) *Source {
	table := o.required("table")
	source := &Source{
		Table:    o.tables.find(o.decoder, table, "table", "source_columns"),
		Column:   o.column(o.optional("column"), "column"),
		Path:     o.path(o.optional("path"), false),
		Where:    o.code(o.optional("where"), "where"),
		Priority: o.integer("priority", position, -noLimit, noLimit),
		First:    o.choice(o.optional("order"), "order", "first", "last") == "first",
		OrderBy:  o.column(o.optional("order_by"), "order_by"),
	}
	if source.Table == nil {
		return source
	}
	if source.Column.Name == "" {
		source.Column = Column{attribute.Name, table.At}
	}
	if id != nil && !slices.Contains(source.Table.IDs, id) && len(id.Keys) > 0 {
		var aliases []string
		for _, table := range id.Tables {
			aliases = append(aliases, table.Alias)
		}
		o.problems.Add(table.At, diag.Suggest("", aliases), "%q is not a table of id %q", source.Table.Alias, id.Name)
	}
	return source
}
