package profile

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/published"
)

// Change is a row of an id's table of changes. NewID is "" for an id that was removed.
type Change struct {
	Time       int64  `json:"time"`
	Kind       string `json:"kind"`
	PreviousID string `json:"previous_id"`
	NewID      string `json:"new_id,omitempty"`
}

// isWhole reports whether all of the previous id's values went to the new one.
func (c Change) isWhole() bool { return c.Kind == "merge" || c.Kind == "rename" }

// idsPerQuestion keeps a statement within a server's limit on its length.
const idsPerQuestion = 2000

func (r reader) readHistory(ctx context.Context, p *Profile) error {
	changes, err := r.changes(ctx)
	if err != nil {
		return err
	}
	p.Changes = append(p.Changes, changes...)
	if !r.Has(r.Output(config.IssuedIDs)) {
		p.MergedIDs = append(p.MergedIDs, mergedInto(r.Person, changes)...)
		return nil
	}
	merged, err := published.Ask(ctx, r.Result, "ids merged into person", r, func(id *string) []any { return []any{id} })
	p.MergedIDs = append(p.MergedIDs, merged...)
	return err
}

// changes are those of the person's id, and of each id that was merged or renamed into one of them. The latest is first.
func (r reader) changes(ctx context.Context) ([]Change, error) {
	if !r.Has(r.Output(config.Changes)) {
		return nil, nil
	}
	found, reached, waiting := map[Change]bool{}, map[string]bool{r.Person: true}, []string{r.Person}
	for len(waiting) > 0 {
		count := min(len(waiting), idsPerQuestion)
		changes, err := published.Ask(ctx, r.Result, "changes of ids", struct {
			reader
			IDs []string
		}{r, waiting[:count]}, func(c *Change) []any { return []any{&c.Time, &c.Kind, &c.PreviousID, &c.NewID} })
		if err != nil {
			return nil, err
		}
		waiting = waiting[count:]
		for _, change := range changes {
			found[change] = true
			if change.isWhole() && reached[change.NewID] && !reached[change.PreviousID] {
				reached[change.PreviousID] = true
				waiting = append(waiting, change.PreviousID)
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b Change) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.PreviousID, b.PreviousID), cmp.Compare(a.NewID, b.NewID), cmp.Compare(a.Kind, b.Kind))
	}), nil
}

// mergedInto lists the ids whose last change took them whole into an id, or into another such one. The changes come latest first.
func mergedInto(id string, changes []Change) []string {
	var merged []string
	leadsToID, changedLater := map[string]bool{id: true}, map[string]bool{id: true}
	for _, change := range changes {
		if change.isWhole() && leadsToID[change.NewID] && !changedLater[change.PreviousID] {
			leadsToID[change.PreviousID] = true
			merged = append(merged, change.PreviousID)
		}
		changedLater[change.PreviousID], changedLater[change.NewID] = true, true
	}
	slices.Sort(merged)
	return merged
}
