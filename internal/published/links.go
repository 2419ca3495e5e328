package published

import (
	"context"
	"errors"
	"math"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/keyexpr"
)

// ErrTooTangled says that an answer depends on more of the graph than may be read.
var ErrTooTangled = errors.New("it depends on too much of the graph")

const (
	// soughtAtOnce keeps a statement within a server's limit on its length.
	soughtAtOnce = 1000
	// maxRounds limits the passes over the tables.
	maxRounds = 20
)

// WithLinks calls work, each time with more of the id's links, until they hold all that it asks for. Only its last call counts.
func (r *Result) WithLinks(ctx context.Context, work func(*group.Links)) error {
	links := group.NewLinks(r.DoNotMerge)
	for round := 0; ; round++ {
		work(links)
		missing := links.Missing()
		switch {
		case missing == nil:
			return nil
		case round == maxRounds || links.Size() > MaxGroupRead:
			return ErrTooTangled
		}
		if err := r.readLinks(ctx, links, missing[:min(len(missing), soughtAtOnce)]); err != nil {
			return err
		}
	}
}

// graphOf is the data of the templates that read a graph's key values, with the result's numbers.
type graphOf struct {
	Graph            string
	Follower, Leader keyexpr.Stored
}

func (r *Result) graphOf(id *config.ID) graphOf {
	return graphOf{
		r.Schema.Table(id.Output(config.Graph)),
		keyexpr.Renumbered("follower_ns", "follower_id", id, r.ID), keyexpr.Renumbered("leader_ns", "leader_id", id, r.ID),
	}
}

// around is the data of the templates that read the groups of some values.
type around struct {
	graphOf
	Texts []string
	Limit int
}

// readLinks adds the whole published groups of some values, since their other members are likely to be asked for next.
func (r *Result) readLinks(ctx context.Context, links *group.Links, sought []group.Value) error {
	wanted := around{graphOf: r.graphOf(r.ID), Limit: MaxGroupRead + 1}
	for _, value := range sought {
		wanted.Texts = append(wanted.Texts, value.Text)
	}
	members, err := Ask(ctx, r, "members around values", wanted, func(v *group.Value) []any { return []any{&v.Key, &v.Text} })
	if err != nil {
		return err
	}
	if len(members) > MaxGroupRead {
		return ErrTooTangled
	}
	var found []group.Link
	for _, table := range r.Tables {
		rows, err := r.ReadLinkingRows(ctx, table)
		if err != nil {
			return err
		}
		if !rows.canLink() {
			continue
		}
		own, err := askLinks(ctx, r, "links of rows", struct {
			Around around
			Rows   LinkingRows
		}{wanted, rows})
		if err != nil {
			return err
		}
		found = append(found, own...)
	}
	for _, parent := range r.Parents {
		if !r.Has(parent.Output(config.Graph)) {
			return Missing(parent.Output(config.Graph))
		}
		inherited, err := askLinks(ctx, r, "links of parent", struct {
			Around around
			Parent graphOf
		}{wanted, r.graphOf(parent)})
		if err != nil {
			return err
		}
		found = append(found, inherited...)
	}
	links.Add(sought, members, found)
	return nil
}

func askLinks[D any](ctx context.Context, r *Result, template string, data D) ([]group.Link, error) {
	type storedLink struct {
		follower, leader string
		since            *int64
	}
	stored, err := Ask(ctx, r, template, data, func(l *storedLink) []any { return []any{&l.follower, &l.leader, &l.since} })
	links := make([]group.Link, len(stored))
	for i, link := range stored {
		links[i] = group.Link{Follower: valueOf(link.follower), Leader: valueOf(link.leader), Since: math.MaxInt64}
		if link.since != nil {
			links[i].Since = *link.since
		}
	}
	return links, err
}

func valueOf(keyValue string) group.Value {
	key, text := keyexpr.Split(keyValue)
	return group.Value{Key: key, Text: text}
}
