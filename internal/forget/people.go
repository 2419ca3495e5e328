package forget

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// Person is someone to erase.
type Person struct {
	// Place is that of the first request for the person.
	Place string
	// ID is the person's id, or "" if the graph has no group of theirs. EarlierIDs are those that led to it.
	ID         string
	EarlierIDs []string
	// Values are the forgotten values. Lent are the blocked values that go with the person, and Beside those in the same rows.
	Values, Lent, Beside []group.Value
	// Until is the time up to which their rows count as absent.
	Until int64
}

// finder asks about the people of one id.
type finder struct {
	*published.Result
	config       *config.Unification
	clock        int64
	maxGroupSize int64
	warn         func(string)
}

// listed is the data of the templates that ask about some values or ids.
type listed[T any] struct {
	*published.Result
	Items []T
}

// itemsInStatement keeps a statement well below a server's limit on its length.
const itemsInStatement = 2000

// askAbout asks a template about any number of items.
func askAbout[I, T any](ctx context.Context, result *published.Result, template string, items []I, fields func(*T) []any) ([]T, error) {
	var all []T
	for chunk := range slices.Chunk(items, itemsInStatement) {
		rows, err := published.Ask(ctx, result, template, listed[I]{result, chunk}, fields)
		if err != nil {
			return nil, err
		}
		all = append(all, rows...)
	}
	return all, nil
}

func compareValues(a, b group.Value) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Text, b.Text))
}

// groupsOf returns the ids of each value's groups, its owner's first.
func groupsOf(ctx context.Context, result *published.Result, values []group.Value) (map[group.Value][]string, error) {
	type membership struct {
		value, leader group.Value
		id            string
	}
	values = slices.Compact(slices.SortedFunc(slices.Values(values), compareValues))
	rows, err := askAbout(ctx, result, "groups of listed values", values, func(m *membership) []any {
		return []any{&m.value.Key, &m.value.Text, &m.leader.Key, &m.leader.Text, &m.id}
	})
	slices.SortFunc(rows, func(a, b membership) int { return compareValues(a.leader, b.leader) })
	groups := map[group.Value][]string{}
	for _, row := range rows {
		groups[row.value] = append(groups[row.value], row.id)
	}
	return groups, err
}

// sizesOf counts the key values of those ids that a group has.
func sizesOf(ctx context.Context, result *published.Result, ids []string) (map[string]int64, error) {
	type size struct {
		id     string
		values int64
	}
	rows, err := askAbout(ctx, result, "sizes of listed groups", ids, func(s *size) []any { return []any{&s.id, &s.values} })
	sizes := map[string]int64{}
	for _, row := range rows {
		sizes[row.id] = row.values
	}
	return sizes, err
}

func (f finder) valuesOf(request Request) []group.Value {
	var values []group.Value
	for _, text := range request.spellings(f.config) {
		values = append(values, group.Value{Key: f.KeyNumber(request.key), Text: text})
	}
	return values
}

// name finds whom each request means. People come in the order of their first request.
func (f finder) name(ctx context.Context, requests []Request) ([]*Person, error) {
	var values []group.Value
	var ids []string
	for _, request := range requests {
		if request.key == nil {
			ids = append(ids, request.text)
		} else {
			values = append(values, f.valuesOf(request)...)
		}
	}
	groups, err := groupsOf(ctx, f.Result, values)
	if err != nil {
		return nil, err
	}
	blocked, err := f.blockedAmong(ctx, values)
	if err != nil {
		return nil, err
	}
	current, err := f.currentIDs(ctx, ids)
	if err != nil {
		return nil, err
	}
	var people []*Person
	isNamed := map[string]bool{}
	for _, request := range requests {
		person := &Person{Place: request.Place, Until: f.clock}
		if request.key == nil {
			person.ID = current[request.text]
		} else {
			person.ID, err = ownerOf(request, f.valuesOf(request), groups, blocked)
		}
		if err != nil {
			return nil, err
		}
		switch {
		case person.ID == "" && request.key == nil:
			f.warn(request.Place + " is not an id that a group has. It is taken out of the tables that remember earlier ids, but no source row can be found by it")
			person.EarlierIDs = []string{request.text}
		case person.ID == "":
			f.warn(request.Place + " is not in the graph. It is recorded all the same, in case its rows were deleted first or have yet to be read")
			person.Values = f.valuesOf(request)
		case isNamed[person.ID]:
			continue
		}
		people, isNamed[person.ID] = append(people, person), true
	}
	return people, nil
}

// ownerOf is the id of the first of a request's spellings that is in the graph, or "".
func ownerOf(request Request, spellings []group.Value, groups map[group.Value][]string, blocked map[group.Value]bool) (string, error) {
	for _, value := range spellings {
		switch {
		case len(groups[value]) > 1:
			return "", fmt.Errorf("the value in %s belongs to %d people, so it names no one of them. Nobody was erased; name the person by another value or by id",
				request.Place, len(groups[value]))
		case groups[value] != nil:
			return groups[value][0], nil
		case blocked[value]:
			return "", fmt.Errorf("the value in %s is blocked, since many share it, so it names no one person. Nobody was erased; name the person by another value or by id",
				request.Place)
		}
	}
	return "", nil
}

func (f finder) blockedAmong(ctx context.Context, values []group.Value) (map[group.Value]bool, error) {
	blocked := map[group.Value]bool{}
	if !f.Has(f.Output(config.BlockedKeys)) {
		return blocked, nil
	}
	rows, err := askAbout(ctx, f.Result, "listed values that are blocked", values, func(v *group.Value) []any { return []any{&v.Key, &v.Text} })
	for _, value := range rows {
		blocked[value] = true
	}
	return blocked, err
}

// currentIDs leads each id to the one that a group has now, if there is one.
func (f finder) currentIDs(ctx context.Context, ids []string) (map[string]string, error) {
	current := map[string]string{}
	if f.Has(f.Output(config.IssuedIDs)) {
		rows, err := askAbout(ctx, f.Result, "current ids of listed", ids, (*succession).fields)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			current[row.earlier] = row.later
		}
	}
	live, err := sizesOf(ctx, f.Result, ids)
	for id := range live {
		current[id] = id
	}
	return current, err
}

func byID(people []*Person) map[string]*Person {
	found := map[string]*Person{}
	for _, person := range people {
		if person.ID != "" {
			found[person.ID] = person
		}
	}
	return found
}

// readGroups gives each person the values of their group that belong to nobody who stays.
func (f finder) readGroups(ctx context.Context, people []*Person) error {
	owners := byID(people)
	ids := slices.Sorted(maps.Keys(owners))
	sizes, err := sizesOf(ctx, f.Result, ids)
	if err != nil {
		return err
	}
	for _, person := range people {
		if sizes[person.ID] > f.maxGroupSize {
			return fmt.Errorf("the group of %s has %d key values, more than --max-group-size %d, so it is likelier a bad merge than a person. "+
				"Nobody was erased; look at it with `idunify explain`, or raise the limit", person.Place, sizes[person.ID], f.maxGroupSize)
		}
	}
	type member struct {
		id       string
		value    group.Value
		lastSeen sql.NullInt64
	}
	members, err := askAbout(ctx, f.Result, "members of listed groups", ids, func(m *member) []any { return []any{&m.id, &m.value.Key, &m.value.Text, &m.lastSeen} })
	if err != nil {
		return err
	}
	var mayBeShared []group.Value
	for _, member := range members {
		if f.DoNotMerge {
			mayBeShared = append(mayBeShared, member.value)
		}
	}
	groups, err := groupsOf(ctx, f.Result, mayBeShared)
	slices.SortFunc(members, func(a, b member) int { return compareValues(a.value, b.value) })
	for _, member := range members {
		person := owners[member.id]
		person.noteRow(member.lastSeen)
		if !slices.ContainsFunc(groups[member.value], func(id string) bool { return owners[id] == nil }) {
			person.Values = append(person.Values, member.value)
		}
	}
	return err
}

func (p *Person) noteRow(time sql.NullInt64) {
	if time.Valid {
		p.Until = max(p.Until, time.Int64)
	}
}
