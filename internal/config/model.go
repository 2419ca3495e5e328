// Package config turns a unification YAML, or a workflow that holds one, into a checked model.
package config

import (
	"slices"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/javaregexp"
	"github.com/idunify/idunify/internal/normalize"
)

// Unification is a checked config. Its own names are lower case, and its references are resolved.
type Unification struct {
	Name     string
	Path     string
	Keys     []*Key
	Tables   []*Table // only those that some id has
	IDs      []*ID    // canonical ids first, each kind in declared order
	Masters  []*Master
	Workflow Workflow
	Warnings diag.Problems
	// Unused are the tables that no id takes keys from, those of pins among them. They are loaded too.
	Unused []*Table
}

// Schema is the default output schema.
func (u *Unification) Schema() string { return "cdp_unification_" + u.Name }

// Stages names stages of a run.
type Stages struct {
	CanonicalIDs, PersistentIDs, Enrichments, MasterTables bool
}

// Has reports whether the stage that builds the id is among them.
func (s Stages) Has(id *ID) bool {
	if id.Persistent {
		return s.PersistentIDs
	}
	return s.CanonicalIDs
}

// Workflow holds the switches that a .dig file sets.
type Workflow struct {
	Skip            Stages
	FullRefresh     bool
	KeepDebugTables bool
}

// Filter says which texts count.
type Filter struct {
	InvalidTexts []string // sorted, without repeats
	Pattern      *javaregexp.Pattern
	PatternAt    diag.Position
}

// Key is a kind of identifier.
type Key struct {
	Name string
	At   diag.Position
	Filter
	Normalize          []normalize.Step
	IgnorePlaceholders bool
	Limits             []Limit
	// Lends says that a blocked value goes with whoever used it last.
	Lends bool
}

// Column names a source column, as it was written.
type Column struct {
	Name string
	At   diag.Position
}

// Is reports whether the column has that name.
func (c Column) Is(name string) bool { return c.Name != "" && diag.Fold(c.Name) == diag.Fold(name) }

// Table is a source table.
type Table struct {
	Number                  int // the table id: its position in `tables`, from 1
	Catalog, Database, Name string
	Alias                   string
	At                      diag.Position
	HoldsPins               bool
	Where                   Code // which rows count
	KeyColumns              []KeyColumn
	Time                    Column // no name if the table has no time
	TimeIsDefault           bool   // the column may be absent
	TicksPerSecond          int64  // of an integer time
	HasTimeUnit             bool   // the config gives that unit
	IncrementalColumns      []Column
	IDs                     []*ID // the ids that have this table, in the order of their enriched columns
}

// Enriched is the name of the table's enriched output.
func (t *Table) Enriched() string { return "enriched_" + t.Alias }

// Marked reports whether the table has a mark column, which tells new rows from old ones.
func (t *Table) Marked() bool { return len(t.IncrementalColumns) == 1 }

// MarkedByTime reports whether its time column is that column.
func (t *Table) MarkedByTime() bool { return t.Marked() && t.IncrementalColumns[0].Is(t.Time.Name) }

// Mask is mixed into the ids whose leader is of one key.
type Mask [9]byte

// ID is a canonical or a persistent id.
type ID struct {
	Name       string
	At         diag.Position
	Persistent bool
	Keys       []*Key // by rank, inherited ones included
	Masks      []Mask // one for each of Keys
	// Salt is hashed ahead of a leader's text, with a line feed between them. It is "" for none.
	Salt string
	// KeysBeforeTime is how many of Keys lead a persistent id ahead of any time.
	KeysBeforeTime                    int
	DoNotMerge                        bool // Keys[0] is the do_not_merge_key
	Stable                            bool
	Pins                              *Table // nil for none
	Parents                           []*ID
	Tables                            []*Table
	AllTables                         []*Table // with those of its ancestors
	Iterations, IncrementalIterations int
}

// KeyNumber is the key's position in the id's keys, from 1, or 0 if the id lacks it.
func (id *ID) KeyNumber(key *Key) int { return slices.Index(id.Keys, key) + 1 }

// Kind is "canonical_id" or "persistent_id", which is also the lookup table's first column.
func (id *ID) Kind() string {
	if id.Persistent {
		return "persistent_id"
	}
	return "canonical_id"
}

// ParentsFirst returns the ids and their ancestors, each after its parents.
func ParentsFirst(ids ...*ID) []*ID {
	var ordered []*ID
	seen := map[*ID]bool{}
	var visit func([]*ID)
	visit = func(ids []*ID) {
		for _, id := range ids {
			if !seen[id] {
				seen[id] = true
				visit(id.Parents)
				ordered = append(ordered, id)
			}
		}
	}
	visit(ids)
	return ordered
}

// Master is a table with one row for each value of an id.
type Master struct {
	Name       string
	At         diag.Position
	ID         *ID
	Attributes []*Attribute
	// HasChangedAt adds ChangedAtColumn after the attributes.
	HasChangedAt bool
}

// ChangedAtColumn holds the clock of the last run in which a master's row appeared or changed.
const ChangedAtColumn = "changed_at"

// Attribute is a column of a master table. It has either Sources or a SourceID.
type Attribute struct {
	Name          string
	ArrayElements int // 0 for a scalar
	Distinct      bool
	Prefer        []string  // best first, without repeats
	Aggregate     Aggregate // "" for none
	Filter
	Sources  []*Source
	SourceID *ID
}

// Source is a column that an attribute takes candidates from.
type Source struct {
	Table    *Table
	Column   Column
	Path     Path
	Where    Code // which rows give candidates
	Priority int
	First    bool
	OrderBy  Column // no name for the row's time
}

// Pools groups the sources by priority, best first.
func (a *Attribute) Pools() [][]*Source {
	sources := slices.Clone(a.Sources)
	slices.SortStableFunc(sources, func(a, b *Source) int { return a.Priority - b.Priority })
	var pools [][]*Source
	for i, source := range sources {
		if i == 0 || source.Priority != sources[i-1].Priority {
			pools = append(pools, nil)
		}
		pools[len(pools)-1] = append(pools[len(pools)-1], source)
	}
	return pools
}

// OrderedByTime reports whether all the sources are ordered by their table's time.
func OrderedByTime(sources []*Source) bool {
	return !slices.ContainsFunc(sources, func(s *Source) bool { return s.OrderBy.Name != "" && !s.Table.Time.Is(s.OrderBy.Name) })
}
