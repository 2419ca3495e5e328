// Package forget says whom an erasure means, and what it has done. No error or warning of it holds a key value.
package forget

import (
	"context"
	"fmt"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/run"
	"github.com/idunify/idunify/internal/stage"
)

// DefaultMaxGroupSize is how many key values a person may have.
const DefaultMaxGroupSize = 1000

// Order is one call of `forget`. It is a run.Eraser.
type Order struct {
	Config       *config.Unification
	ID           *config.ID
	Requests     []Request
	MaxGroupSize int64
	// WholeGroup takes a group for one person though it has several values of the id's first key.
	WholeGroup bool
	Warn       func(string)
	// Report is given the receipt before the erasure is committed. An error stops it.
	Report func(*Receipt) error

	// These are set by Approve.
	site     run.Site
	outcomes []Outcome
	people   map[string]*Person
}

// Search lists what each request may mean.
func (o *Order) Search() stage.Search {
	search := stage.Search{ID: o.ID}
	for i, request := range o.Requests {
		if request.key == nil {
			search.Spellings = append(search.Spellings, stage.Spelling{Request: i, Text: request.text})
			continue
		}
		for place, text := range request.spellings(o.Config, nil) {
			search.Spellings = append(search.Spellings, stage.Spelling{Request: i, Place: place, KeyValue: keyexpr.Join(o.ID.KeyNumber(request.key), text)})
		}
	}
	return search
}

// Approve takes all of the people or none.
func (o *Order) Approve(ctx context.Context, found run.Found) ([]forgotten.Class, error) {
	o.site = found.Site
	verdicts, err := readVerdicts(ctx, found)
	if err != nil {
		return nil, err
	}
	for i, request := range o.Requests {
		if err := o.check(request, verdicts[i]); err != nil {
			return nil, fmt.Errorf("%w. Nobody was erased", err)
		}
	}
	if err := o.refuseSeveralPeople(ctx, found, verdicts); err != nil {
		return nil, err
	}
	o.people, err = readPeople(ctx, found, o.ID)
	if err != nil {
		return nil, err
	}
	o.noteOutcomes(verdicts)
	return o.classes(), nil
}

func (o *Order) noteOutcomes(verdicts map[int]verdict) {
	const shown = 10
	o.outcomes = nil
	unfound := 0
	for i, request := range o.Requests {
		outcome := Outcome{Place: request.Place, Found: verdicts[i].isFound(), ID: verdicts[i].groupID}
		if request.key == nil && !outcome.Found {
			outcome.ID = request.text
		}
		if outcome.ID != "" {
			outcome.Person = o.people[outcome.ID]
		}
		o.outcomes = append(o.outcomes, outcome)
		if outcome.Found {
			continue
		}
		unfound++
		switch {
		case unfound > shown:
		case request.key == nil:
			o.Warn(request.Place + " is not an id that a group has. It is taken out of the tables all the same, and the values that it is known to have had are recorded")
		default:
			o.Warn(request.Place + " is not in the graph. It is recorded all the same, in case its rows were deleted first")
		}
	}
	if unfound > shown {
		o.Warn(fmt.Sprintf("%d more requests name nobody who is in the graph", unfound-shown))
	}
}

// classes are those of the entries that the people's values get.
func (o *Order) classes() []forgotten.Class {
	type keyAndKind struct {
		key  *config.Key
		kind forgotten.Kind
	}
	seen := map[keyAndKind]bool{}
	for _, person := range o.people {
		for _, value := range person.Values {
			if value.Kind != claimed && value.Kind != spared {
				seen[keyAndKind{value.Key, value.Kind}] = true
			}
		}
	}
	var classes []forgotten.Class
	for entry := range seen {
		classes = append(classes, forgotten.Class{Key: entry.key.Name, Steps: forgotten.StepsOfKey(o.Config, entry.key), Kind: entry.kind})
	}
	return classes
}

// ask returns the rows of a template's query.
func ask[D, T any](ctx context.Context, e *engine.Engine, template string, data D, fields func(*T) []any) ([]T, error) {
	return engine.Collect(ctx, e, engine.SQL(e.SQL.Render(template, data)), fields)
}
