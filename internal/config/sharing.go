package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/yamltree"
)

// Limit is how many distinct other values a value may share rows with before it is blocked.
type Limit struct {
	Of   *Key // nil for values of any key
	Most int
}

// String is the limit as max_links spells it.
func (l Limit) String() string {
	if l.Of == nil {
		return fmt.Sprint(l.Most)
	}
	return fmt.Sprintf("%s: %d", l.Of.Name, l.Most)
}

// IsLimited reports whether the key has max_links.
func (k *Key) IsLimited() bool { return len(k.Limits) > 0 }

// MaxLinks is the key's max_links as a config spells it, or "0" if it has none.
func (k *Key) MaxLinks() string {
	var limits []string
	for _, limit := range k.Limits {
		limits = append(limits, limit.String())
	}
	switch {
	case limits == nil:
		return "0"
	case k.Limits[0].Of == nil:
		return limits[0]
	}
	return "{" + strings.Join(limits, ", ") + "}"
}

// Blocks reports whether one of the id's keys has max_links.
func (id *ID) Blocks() bool { return slices.ContainsFunc(id.Keys, (*Key).IsLimited) }

// HasTies reports whether one of the id's groups may depend on rows that have another's id.
func (id *ID) HasTies() bool { return id.DoNotMerge || id.Pins != nil }

// Lends reports whether one of the id's keys lends its blocked values.
func (id *ID) Lends() bool {
	return slices.ContainsFunc(id.Keys, func(key *Key) bool { return key.Lends })
}

// limits reads a key's max_links, once all keys are declared.
func (o object) limits(key *Key) {
	node := o.optional("max_links")
	switch {
	case node == nil:
	case node.Kind != yamltree.Mapping:
		key.Limits = []Limit{{Most: o.integer("max_links", 1, 1, noLimit)}}
	case len(node.Fields) == 0:
		o.problems.Add(node.At, "write a number, or keys with numbers such as {email: 1}", "max_links can't be empty")
	default:
		byKey := object{o.decoder, node, "max_links"}
		for _, field := range node.Fields {
			of := o.keys.find(o.decoder, field.Key, "key", "max_links")
			if of != nil && byKey.required(field.Key.Text) != nil {
				key.Limits = append(key.Limits, Limit{of, byKey.integer(field.Key.Text, 1, 0, noLimit)})
			}
		}
		slices.SortStableFunc(key.Limits, func(a, b Limit) int { return strings.Compare(a.Of.Name, b.Of.Name) })
	}
	key.Lends = o.choice(o.optional("when_blocked"), "when_blocked", "drop", "latest") == "latest"
	if key.Lends && node == nil {
		o.problems.Add(o.optional("when_blocked").At, "add max_links:", "when_blocked needs max_links, without which nothing is blocked")
	}
}

var pinsFields = []string{"catalog", "database", "table"}

// PinColumns are those of a table of pins.
var PinColumns = []string{"key", "value", "person"}

func (o object) pins(id *ID) {
	node := o.optional("pins")
	if node == nil {
		return
	}
	if entry, ok := o.object(node, "pins", pinsFields); ok {
		name := o.column(entry.required("table"), "table")
		id.Pins = &Table{
			Catalog: o.column(entry.optional("catalog"), "catalog").Name, Database: o.column(entry.required("database"), "database").Name,
			Name: name.Name, At: name.At, Alias: "pins of " + id.Name, TicksPerSecond: 1, HoldsPins: true,
		}
	}
}

// SourceTables are all the tables that a run reads: those with keys, and those with pins.
func (u *Unification) SourceTables() []*Table {
	return append(slices.Clone(u.Tables), slices.DeleteFunc(slices.Clone(u.Unused), func(table *Table) bool { return !table.HoldsPins })...)
}
