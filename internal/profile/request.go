package profile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/explain"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// Request asks for one person.
type Request struct {
	// Names are one or more values or ids of the person.
	Names []explain.Question
	// Rows asks for the enriched rows, which are given only if it is clear who is meant.
	Rows bool
	// WholeGroup says that the group is one person, however many values of the first key it has.
	WholeGroup bool
	// Pins reads the id's pins. It is called only to word a refusal.
	Pins func() (explain.Pins, error)
}

// UnclearError says that a request's names don't lead to one group.
type UnclearError struct{ Reason string }

func (e *UnclearError) Error() string { return e.Reason }

// Find reads the profile that a request asks for. It may refuse with a *UnclearError, or an *explain.NobodyError or SeveralPeopleError.
func Find(ctx context.Context, from Source, request Request) (*Profile, error) {
	people := make([]explain.Person, len(request.Names))
	for i, name := range request.Names {
		person, err := explain.FindPerson(ctx, from.Result, name)
		if err != nil {
			return nil, err
		}
		people[i] = person
	}
	common := slices.DeleteFunc(slices.Clone(people[0].Groups), func(one published.Heading) bool {
		return slices.ContainsFunc(people, func(person explain.Person) bool { return !slices.Contains(person.Groups, one) })
	})
	switch {
	case len(common) == 0:
		return nil, &UnclearError{"these are different people, so ask for each by itself: " + idsOf(people)}
	case len(common) > 1 && request.Rows:
		return nil, &UnclearError{fmt.Sprintf("%d people share what was named, so name a value that is the person's alone, such as their %s", len(common), from.Keys[0].Name)}
	case request.Rows && !request.WholeGroup:
		if err := request.checkOnePerson(ctx, reader{from, common[0].ID}, people); err != nil {
			return nil, err
		}
	}
	return Read(ctx, from, common[0].ID, Options{Rows: request.Rows})
}

func idsOf(people []explain.Person) string {
	var ids []string
	for _, person := range people {
		ids = append(ids, person.ID)
	}
	return strings.Join(ids, ", ")
}

// checkOnePerson refuses a group with several values of the first key, unless each of them is named.
func (request Request) checkOnePerson(ctx context.Context, r reader, people []explain.Person) error {
	members, err := published.Ask(ctx, r.Result, "members of person", r, func(v *group.Value) []any { return []any{&v.Key, &v.Text} })
	if err != nil {
		return err
	}
	ofFirstKey, unnamed := 0, 0
	for _, member := range members {
		if member.Key != 1 {
			continue
		}
		ofFirstKey++
		if !slices.ContainsFunc(people, func(person explain.Person) bool { return person.Value == member && !person.ByID }) {
			unnamed++
		}
	}
	if ofFirstKey < 2 || unnamed == 0 {
		return nil
	}
	pins, err := request.Pins()
	if err != nil {
		refusal := explain.SeveralPeople(r.Keys[0].Name, members, nil)
		refusal.Finding += "\nThis leaves out the pins that exist, which can't be read: " + diag.Printable(err.Error())
		return refusal
	}
	return explain.SeveralPublishedPeople(ctx, r.Result, members, pins)
}
