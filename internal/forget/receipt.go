package forget

import (
	"cmp"
	"slices"

	"github.com/idunify/idunify/internal/run"
)

// Receipt is what `forget --json` prints, before it commits. Only its Deletions hold key values.
type Receipt struct {
	// DryRun says that nothing is changed.
	DryRun   bool      `json:"dry_run"`
	Requests []Outcome `json:"requests"`
	// ErasedIDs are by the id's name.
	ErasedIDs  map[string][]string `json:"erased_ids"`
	ChangedIDs []ChangedID         `json:"changed_ids"`
	Deletions  []Deletion          `json:"deletions"`
	Warnings   []string            `json:"warnings"`
	Error      string              `json:"error,omitempty"`
}

// NewReceipt is a receipt for nothing.
func NewReceipt() *Receipt {
	return &Receipt{Requests: []Outcome{}, ErasedIDs: map[string][]string{}, ChangedIDs: []ChangedID{}, Deletions: []Deletion{}, Warnings: []string{}}
}

// Outcome is what became of one request.
type Outcome struct {
	Place string `json:"request"`
	Found bool   `json:"found"`
	ID    string `json:"id,omitempty"`
	// Person is nil if no value of theirs is known.
	Person *Person `json:"-"`
}

// ChangedID is somebody else's id that the erasure changes, as a row of _changes.
type ChangedID struct {
	Name     string `json:"id_name"`
	Previous string `json:"previous_id"`
	New      string `json:"new_id,omitempty"`
	Kind     string `json:"kind"`
}

// Announce reports the receipt.
func (o *Order) Announce(changes []run.Change) error {
	receipt := NewReceipt()
	receipt.Requests, receipt.Deletions = o.outcomes, append(receipt.Deletions, o.deletions()...)
	slices.SortFunc(changes, func(a, b run.Change) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Previous, b.Previous), cmp.Compare(a.New, b.New))
	})
	for _, change := range changes {
		if change.Kind == run.Erased {
			receipt.ErasedIDs[change.ID] = append(receipt.ErasedIDs[change.ID], change.Previous)
		} else {
			receipt.ChangedIDs = append(receipt.ChangedIDs, ChangedID{change.ID, change.Previous, change.New, change.Kind})
		}
	}
	return o.Report(receipt)
}
