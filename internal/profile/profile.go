// Package profile reads all that a published result holds about one person.
package profile

import (
	"context"
	"encoding/json"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// Profile is one person. As JSON it is what `profile --json` prints. Times are Unix seconds.
type Profile struct {
	ID          string  `json:"id"`
	IDName      string  `json:"id_name"`
	FirstSeenAt *int64  `json:"first_seen_at"`
	LastSeenAt  *int64  `json:"last_seen_at"`
	Values      []Value `json:"values"`
	// Lent holds the blocked values that the person used last. They are in no group.
	Lent      []KeyValue `json:"lent"`
	Masters   Masters    `json:"masters"`
	MergedIDs []string   `json:"merged_ids"`
	Changes   []Change   `json:"changes"`
	Rows      Tables     `json:"rows"`
}

// KeyValue is a value with its key's name.
type KeyValue struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Value is a key value, with where and when it was seen.
type Value struct {
	KeyValue
	Tables      []string `json:"tables"`
	FirstSeenAt *int64   `json:"first_seen_at"`
	LastSeenAt  *int64   `json:"last_seen_at"`
}

// Options says how much to read. A limit of 0 is none.
type Options struct {
	// Rows asks for the enriched rows that are the person's own.
	Rows bool
	// MaxRows keeps the latest rows of each table, and MaxValues the key values of best rank.
	MaxRows, MaxValues int
}

// questionsAtOnce hides a server's latency, and leaves room in its queue.
const questionsAtOnce = 4

// reader asks about one person. Its fields are also the data of its templates.
type reader struct {
	Source
	Person string
}

// Read reads the profile of a live id. A master table that no run has published is left out.
func Read(ctx context.Context, from Source, id string, options Options) (*Profile, error) {
	r, p := reader{from, id}, &Profile{ID: id, IDName: from.Name, Values: []Value{}, Lent: []KeyValue{}, MergedIDs: []string{}, Changes: []Change{}}
	questions, ctx := errgroup.WithContext(ctx)
	questions.SetLimit(questionsAtOnce)
	questions.Go(func() error { return r.readValues(ctx, p, options.MaxValues) })
	questions.Go(func() error { return r.readLent(ctx, p) })
	questions.Go(func() error { return r.readHistory(ctx, p) })
	questions.Go(func() (err error) {
		p.Masters, err = r.masters(ctx)
		return err
	})
	if options.Rows {
		p.Rows = make(Tables, len(r.Tables))
		idsSuffice := sync.OnceValues(func() (bool, error) { return r.idsSuffice(ctx) })
		for i, table := range r.Tables {
			questions.Go(func() error {
				byIDs, err := idsSuffice()
				if err == nil {
					p.Rows[i], err = r.ownRows(ctx, table, byIDs, options.MaxRows)
				}
				return err
			})
		}
	}
	return p, questions.Wait()
}

func (r reader) readValues(ctx context.Context, p *Profile, limit int) error {
	type namedTable struct {
		number int
		alias  string
	}
	tables, err := published.Ask(ctx, r.Result, "aliases of tables", r, func(t *namedTable) []any { return []any{&t.number, &t.alias} })
	if err != nil {
		return err
	}
	aliases := map[int]string{}
	for _, table := range tables {
		aliases[table.number] = table.alias
	}
	type storedValue struct {
		Value
		key          int
		tableNumbers string
	}
	stored, err := published.Ask(ctx, r.Result, "values of person", struct {
		reader
		Limit int
	}{r, limit}, func(v *storedValue) []any {
		return []any{&v.key, &v.Value.Value, &v.FirstSeenAt, &v.LastSeenAt, &v.tableNumbers, &p.FirstSeenAt, &p.LastSeenAt}
	})
	if err != nil {
		return err
	}
	for _, v := range stored {
		var numbers []int
		if err := json.Unmarshal([]byte(v.tableNumbers), &numbers); err != nil {
			return err
		}
		v.Key, v.Tables = r.Keys[v.key-1].Name, []string{}
		for _, number := range numbers {
			v.Tables = append(v.Tables, aliases[number])
		}
		p.Values = append(p.Values, v.Value)
	}
	return nil
}

func (r reader) readLent(ctx context.Context, p *Profile) error {
	if !r.HasColumn(config.BlockedKeys, "lent_to") {
		return nil
	}
	lent, err := published.Ask(ctx, r.Result, "values lent to person", r, func(v *group.Value) []any { return []any{&v.Key, &v.Text} })
	if err != nil {
		return err
	}
	for _, value := range lent {
		p.Lent = append(p.Lent, KeyValue{r.Keys[value.Key-1].Name, value.Text})
	}
	return nil
}
