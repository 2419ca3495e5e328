// Package forgotten describes the record of erased people, which every run applies. It holds hashes, never a value.
package forgotten

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/normalize"
)

// Kind says what an entry does to the rows that hold its value.
type Kind string

// The kinds of entry.
const (
	// Forgotten makes them absent up to the entry's time, and after it unless a better value leads them.
	Forgotten Kind = "forgotten"
	// Lifted makes them absent up to that time only.
	Lifted Kind = "lifted"
	// OfFormat2 is what format 2 had for both. The first run of a later release settles which it is.
	OfFormat2 Kind = "value"
	// Lent makes them absent up to that time, unless they hold another key value that is not the person's.
	Lent Kind = "lent"
	// Beside is a blocked value that stood next to a lent one. It neither makes a row absent nor saves it.
	Beside Kind = "beside"
	// Blocked is a blocked value that stood in the person's rows. It led none of them, so it makes no later row somebody else's.
	Blocked Kind = "blocked"
)

// Steps are those that made a value from a key column's cells: a list for each of the column's parts.
type Steps [][]normalize.Step

// StepsOf are a key column's steps.
func StepsOf(column config.KeyColumn) Steps {
	var steps Steps
	for _, part := range column.Parts {
		steps = append(steps, append([]normalize.Step{}, part.Steps...))
	}
	return steps
}

// Equal reports whether both make the same text of any cells.
func (s Steps) Equal(other Steps) bool { return slices.EqualFunc(s, other, slices.Equal) }

// StepsOfKey is what the record's steps column holds for a key: as JSON, the distinct Steps of its columns.
func StepsOfKey(u *config.Unification, key *config.Key) string {
	all := []Steps{}
	for _, table := range u.Tables {
		for _, column := range table.KeyColumns {
			if own := StepsOf(column); column.Key == key && !slices.ContainsFunc(all, own.Equal) {
				all = append(all, own)
			}
		}
	}
	text, _ := json.Marshal(all) // names and numbers can't fail
	return string(text)
}

// Class is what some entries share. SQL depends on the record's classes, and not on its entries.
type Class struct {
	Key, Steps string
	Kind       Kind
}

// Record is what is known of the record without reading its entries. The zero Record forgets nobody.
type Record struct {
	Classes []Class // sorted
	Salt    string
	Entries int64
}

// Exists reports whether anyone is forgotten.
func (r Record) Exists() bool { return len(r.Classes) > 0 }

// Has reports whether some entry is of a kind.
func (r Record) Has(kind Kind) bool {
	return slices.ContainsFunc(r.Classes, func(class Class) bool { return class.Kind == kind })
}

// With is the record once entries of some classes are added to it.
func (r Record) With(classes []Class) Record {
	r.Classes = slices.Concat(r.Classes, classes)
	slices.SortFunc(r.Classes, func(a, b Class) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Steps, b.Steps), cmp.Compare(a.Kind, b.Kind))
	})
	r.Classes = slices.Compact(r.Classes)
	return r
}

// StepsOf returns the steps that were recorded for a key's columns of one part.
func (r Record) StepsOf(key *config.Key) [][]normalize.Step {
	var all [][]normalize.Step
	for _, class := range r.Classes {
		recorded, _ := class.steps() // Check has read them
		for _, steps := range recorded {
			if class.Key == key.Name && len(steps) == 1 {
				all = append(all, steps[0])
			}
		}
	}
	return all
}

// Readings are the steps by which a column's cells may give a forgotten value: its own, and those that were recorded for its key.
// There are none if nothing of the key is forgotten.
func (r Record) Readings(column config.KeyColumn) []Steps {
	var readings []Steps
	for _, class := range r.Classes {
		recorded, _ := class.steps() // Check has read them
		for _, steps := range append([]Steps{StepsOf(column)}, recorded...) {
			if class.Key == column.Key.Name && len(steps) == len(column.Parts) && !slices.ContainsFunc(readings, steps.Equal) {
				readings = append(readings, steps)
			}
		}
	}
	return readings
}

func (c Class) steps() ([]Steps, error) {
	var all []Steps
	if err := json.Unmarshal([]byte(c.Steps), &all); err != nil {
		return nil, err
	}
	for _, step := range slices.Concat(slices.Concat(all...)...) {
		if !slices.Contains(normalize.PlainSteps, step.Name) && step.Name != normalize.First && step.Name != normalize.Phone {
			return nil, fmt.Errorf("unknown step %q", step.Name)
		}
	}
	return all, nil
}

// Check fails if a run of the config could not find the rows of everyone who is forgotten.
func (r Record) Check(u *config.Unification) error {
	for _, class := range r.Classes {
		recorded, err := class.steps()
		if err != nil {
			return fmt.Errorf("table %s is damaged, or of a newer idunify: the steps of key %s can't be read: %w", layout.ForgottenTable, class.Key, err)
		}
		if !slices.Contains([]Kind{Forgotten, Lifted, OfFormat2, Lent, Beside, Blocked}, class.Kind) {
			return fmt.Errorf("table %s is damaged, or of a newer idunify: it has entries of the kind %q", layout.ForgottenTable, class.Kind)
		}
		canRead := func(column config.KeyColumn) bool {
			return column.Key.Name == class.Key && slices.ContainsFunc(recorded, func(steps Steps) bool { return len(steps) == len(column.Parts) })
		}
		if class.Kind != Beside && class.Kind != Blocked && len(recorded) > 0 && !slices.ContainsFunc(u.Tables, func(table *config.Table) bool { return slices.ContainsFunc(table.KeyColumns, canRead) }) {
			return fmt.Errorf("values of key %s are forgotten, and no table has that key as it was, so their rows can't be left out. "+
				"Keep the key in a table's key_columns; no id needs to merge by it", class.Key)
		}
	}
	return nil
}

// Hash is a value's hash. The "hash of value" template computes the same in SQL.
func Hash(salt, key, text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(salt+key+":"+text)))
}
