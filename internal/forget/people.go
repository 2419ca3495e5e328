package forget

import (
	"cmp"
	"context"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/run"
)

// Person is someone to erase. All requested values that are in no group count as one person.
type Person struct {
	// Values are in order of rank.
	Values []Value
	// Until is the time up to which their rows count as absent.
	Until int64
}

// Value is a key value, with what the erasure makes of it.
type Value struct {
	Key  *config.Key
	Text string
	Kind forgotten.Kind
}

// The kinds of value that get no entry in the record.
const (
	// claimed belongs to somebody who stays, too.
	claimed forgotten.Kind = "claimed"
	// spared leads a row of somebody who stays, which holds a value of the person's.
	spared forgotten.Kind = "spared"
)

// texts are those of the person's values of one key and some kinds.
func (p *Person) texts(key *config.Key, kinds ...forgotten.Kind) []string {
	var texts []string
	for _, value := range p.Values {
		if value.Key == key && slices.Contains(kinds, value.Kind) {
			texts = append(texts, value.Text)
		}
	}
	return texts
}

// readPeople returns the people by their id.
func readPeople(ctx context.Context, found run.Found, id *config.ID) (map[string]*Person, error) {
	keys := map[string]*config.Key{}
	for _, key := range id.Keys {
		keys[key.Name] = key
	}
	people := map[string]*Person{}
	err := found.Engine.Each(ctx, engine.SQL(found.Engine.SQL.Render("values of people", found)), func(row engine.Row) error {
		var groupID, key string
		var value Value
		var until int64
		if err := row.Scan(&groupID, &key, &value.Text, &value.Kind, &until); err != nil {
			return err
		}
		if people[groupID] == nil {
			people[groupID] = &Person{Until: until}
		}
		value.Key = keys[key]
		people[groupID].Values = append(people[groupID].Values, value)
		return nil
	})
	for _, person := range people {
		slices.SortFunc(person.Values, func(a, b Value) int {
			return cmp.Or(id.KeyNumber(a.Key)-id.KeyNumber(b.Key), cmp.Compare(a.Text, b.Text), cmp.Compare(a.Kind, b.Kind))
		})
	}
	return people, err
}
