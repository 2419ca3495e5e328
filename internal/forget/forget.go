package forget

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/run"
)

// DefaultMaxGroupSize is how many key values a person may have.
const DefaultMaxGroupSize = 1000

// Order is one call of `forget`.
type Order struct {
	Config       *config.Unification
	ID           *config.ID
	Requests     []Request
	MaxGroupSize int64
	Warn         func(string)
}

// Decide finds the people in the published tables, and what erasing them takes. It changes nothing.
func (o Order) Decide(ctx context.Context, e *engine.Engine, site run.Site) ([]*Person, *forgotten.Erasure, error) {
	result, err := published.Open(ctx, e, site.Schema, o.ID)
	if err != nil {
		return nil, nil, err
	}
	f := finder{result, o.Config, site.Clock, o.MaxGroupSize, o.Warn}
	people, err := f.name(ctx, o.Requests)
	if err != nil {
		return nil, nil, err
	}
	if err := f.readGroups(ctx, people); err != nil {
		return nil, nil, err
	}
	if err := f.readBlocked(ctx, people); err != nil {
		return nil, nil, err
	}
	erasure := &forgotten.Erasure{Salt: cmp.Or(site.Record.Salt, rand.Text()), IDs: map[string][]forgotten.FormerID{}}
	erasure.Entries = o.entries(people, erasure.Salt)
	for _, id := range o.Config.IDs {
		result, err := published.Open(ctx, e, site.Schema, id)
		if err != nil {
			return nil, nil, err
		}
		erasure.IDs[id.Name], err = o.idsToErase(ctx, result, people)
		if err != nil {
			return nil, nil, err
		}
	}
	return people, erasure, nil
}

func (o Order) entries(people []*Person, salt string) []forgotten.Entry {
	steps := map[*config.Key]string{}
	for _, key := range o.ID.Keys {
		steps[key] = forgotten.StepsOfKey(o.Config, key)
	}
	var entries []forgotten.Entry
	for _, person := range people {
		add := func(kind forgotten.Kind, values []group.Value) {
			for _, value := range values {
				key := o.ID.Keys[value.Key-1]
				entries = append(entries, forgotten.Entry{
					Class: forgotten.Class{Key: key.Name, Steps: steps[key], Kind: kind}, Hash: forgotten.Hash(salt, key.Name, value.Text), Until: person.Until,
				})
			}
		}
		add(forgotten.Value, person.Values)
		add(forgotten.Lent, person.Lent)
		add(forgotten.Beside, person.Beside)
	}
	// Their order would tell which values were one person's.
	slices.SortFunc(entries, func(a, b forgotten.Entry) int { return cmp.Compare(a.Hash, b.Hash) })
	return entries
}

// idsToErase also gives the people their earlier ids, if the result is of the id that names them.
func (o Order) idsToErase(ctx context.Context, result *published.Result, people []*Person) ([]forgotten.FormerID, error) {
	var values []group.Value
	var own []string
	for _, person := range people {
		for _, value := range person.Values {
			if number := result.KeyNumber(o.ID.Keys[value.Key-1]); number > 0 {
				values = append(values, group.Value{Key: number, Text: value.Text})
			}
		}
		if result.ID == o.ID {
			own = append(own, person.EarlierIDs...)
		}
	}
	owners := map[string]*Person{}
	if result.ID == o.ID {
		owners = byID(people)
	}
	former, leadsTo, err := formerIDs(ctx, result, slices.AppendSeq(own, maps.Keys(owners)), values)
	for _, id := range slices.Sorted(maps.Keys(leadsTo)) {
		if person := owners[leadsTo[id]]; person != nil && id != person.ID {
			person.EarlierIDs = append(person.EarlierIDs, id)
		}
	}
	return former, err
}
