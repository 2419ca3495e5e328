package config

import (
	"slices"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/yamltree"
)

var (
	keyFields   = []string{"name", "invalid_texts", "valid_regexp", "normalize", "ignore_placeholders", "max_links", "when_blocked"}
	tableFields = []string{"catalog", "database", "table", "as", "where", "key_columns", "time_column", "time_unit", "incremental_columns"}
)

func (o object) key() *Key {
	key := &Key{Filter: o.filter()}
	key.Name, key.At = o.name(o.required("name"))
	key.Normalize, key.IgnorePlaceholders = o.steps(nil), o.flag("ignore_placeholders")
	o.keys.add(o.decoder, "key", key.Name, key.At, key)
	return key
}

func (o object) filter() Filter {
	var filter Filter
	for _, node := range o.list(o.optional("invalid_texts"), "invalid_texts", 0, maxInvalidTexts) {
		if node.Kind == yamltree.Null && node.Faults == nil {
			continue
		}
		if text, ok := o.text(node, "an invalid text"); ok {
			filter.InvalidTexts = append(filter.InvalidTexts, text)
		}
	}
	slices.Sort(filter.InvalidTexts)
	filter.InvalidTexts = slices.Compact(filter.InvalidTexts)
	node := o.optional("valid_regexp")
	if source, ok := o.text(node, "valid_regexp"); ok {
		var err error
		filter.PatternAt = node.At
		filter.Pattern, err = javaregexp.Parse(source)
		if err != nil {
			o.problems.Add(node.At, "", "valid_regexp: %v", err)
		}
	}
	return filter
}

func (o object) table(number int) *Table {
	name := o.column(o.required("table"), "table")
	table := &Table{
		Number:         number,
		Catalog:        o.column(o.optional("catalog"), "catalog").Name,
		Database:       o.column(o.required("database"), "database").Name,
		Name:           name.Name,
		At:             name.At,
		Time:           o.column(o.optional("time_column"), "time_column"),
		TimeIsDefault:  o.node.Get("time_column") == nil,
		TicksPerSecond: 1,
		Where:          o.code(o.optional("where"), "where"),
	}
	if table.TimeIsDefault {
		table.Time = Column{"time", table.At}
	}
	table.HasTimeUnit = o.optional("time_unit") != nil
	switch o.choice(o.optional("time_unit"), "time_unit", "seconds", "milliseconds", "microseconds") {
	case "milliseconds":
		table.TicksPerSecond = 1e3
	case "microseconds":
		table.TicksPerSecond = 1e6
	}
	aliasAt := table.At
	if alias := o.optional("as"); alias != nil {
		table.Alias, aliasAt = o.name(alias)
	} else if table.Name != "" {
		table.Alias = diag.Fold(table.Name)
		o.checkName(table.Name, table.At, "add `as:` with a name of letters, digits and _")
	}
	o.tables.add(o.decoder, "table", table.Alias, aliasAt, table)
	columns := o.list(o.required("key_columns"), "key_columns", 1, maxKeyColumns)
	for _, entry := range o.objects(columns, "a key column", keyColumnFields) {
		table.KeyColumns = append(table.KeyColumns, entry.keyColumn())
	}
	for _, node := range o.list(o.optional("incremental_columns"), "incremental_columns", 0, maxKeyColumns) {
		table.IncrementalColumns = append(table.IncrementalColumns, o.column(node, "an incremental column"))
	}
	return table
}
