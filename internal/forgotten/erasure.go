package forgotten

import (
	"cmp"
	"slices"
)

// Erasure is what one `forget` adds to the record, and takes out of the outputs.
type Erasure struct {
	Salt    string
	Entries []Entry
	// IDs are by the id's name.
	IDs map[string][]FormerID
}

// Entry is a row of the record.
type Entry struct {
	Class
	Hash string
	// Until is the time, in Unix seconds, up to which rows count as absent.
	Until int64
}

// FormerID is a value of an id that no table may hold once no group has it.
type FormerID struct {
	Value string
	// GoesWith, if set, is a group that other people may share. Value is then erased only if that group is gone.
	GoesWith string
}

// With is the record once an erasure is added to it.
func (r Record) With(erasure *Erasure) Record {
	r.Classes, r.Salt = slices.Clone(r.Classes), erasure.Salt
	for _, entry := range erasure.Entries {
		r.Classes = append(r.Classes, entry.Class)
	}
	r.Classes, r.Entries = Sorted(r.Classes), r.Entries+int64(len(erasure.Entries))
	return r
}

// Sorted sorts classes, and drops repeats.
func Sorted(classes []Class) []Class {
	slices.SortFunc(classes, func(a, b Class) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Steps, b.Steps), cmp.Compare(a.Kind, b.Kind))
	})
	return slices.Compact(classes)
}
