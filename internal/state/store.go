// Package state reads and guards what runs keep in an output schema: the state table, the lock and scratch tables.
package state

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
)

// Store is one output schema.
type Store struct {
	Engine *engine.Engine
	Schema layout.Schema
	// RunID is set while a run holds the lock, and tags its statements.
	RunID string
}

// TagPrefix starts the tag of every statement that a run sends while it holds this schema's lock.
func (s Store) TagPrefix() string {
	return fmt.Sprintf("idunify/%s.%s/", url.PathEscape(s.Schema.Catalog), url.PathEscape(s.Schema.Name))
}

// Tag names the run and a task of it.
func (s Store) Tag(task string) string {
	if s.RunID == "" {
		return "idunify"
	}
	return s.TagPrefix() + s.RunID + "/" + task
}

func (s Store) statement(task, sql string) engine.Statement {
	return engine.Statement{SQL: []string{sql}, Tag: s.Tag(task)}
}

func (s Store) mover() layout.Mover {
	return layout.Mover{Schema: s.Schema, Can: s.Engine.Target.Can, SQL: s.Engine.SQL}
}

// Listing maps the schema's tables to their comments.
type Listing map[string]string

// Has reports whether a table exists.
func (l Listing) Has(name string) bool {
	_, exists := l[name]
	return exists
}

// List lists the schema. It has the comments of the locks and of the tables that are asked about.
func (s Store) List(ctx context.Context, asked func(table string) bool) (Listing, error) {
	return s.Engine.Tables(ctx, s.Schema, func(table string) bool {
		return strings.HasPrefix(table, layout.LockPrefix) || asked != nil && asked(table)
	})
}

// State is what the last committed run recorded.
type State struct {
	Rows []layout.Row
	// Damage says why the state can't be used, or is "".
	Damage string
}

// Of returns the rows of one kind.
func (s *State) Of(kind layout.Kind) []layout.Row {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Rows), func(row layout.Row) bool { return row.Kind != kind })
}

// Runs returns the runs, newest first.
func (s *State) Runs() []layout.Row {
	runs := s.Of(layout.RunRow)
	slices.SortFunc(runs, func(a, b layout.Row) int { return int(b.Amount - a.Amount) })
	return runs
}

// current names the table that holds the state, or is "". A committed run counts even while it is being published.
func (l Listing) current() string {
	for _, name := range []string{layout.CommitTable, layout.StateTable} {
		if l.Has(name) {
			return name
		}
	}
	return ""
}

// CheckFormat refuses a state that a newer release wrote.
func (s Store) CheckFormat(ctx context.Context, listing Listing) error {
	if listing.current() == "" {
		return nil
	}
	format, err := engine.Value[int64](ctx, s.Engine, s.statement("state", s.Engine.SQL.Render("read format", s.Schema.Table(listing.current()))))
	if format > layout.Format {
		return fmt.Errorf("the state in schema %s has format %d, and this idunify reads up to %d; upgrade idunify. Nothing was changed",
			s.Schema.Name, format, layout.Format)
	}
	if isDamage(ctx, err) {
		return nil // Read reports it
	}
	return err
}

// isDamage tells a state that can't be read from an engine that can't be asked.
func isDamage(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && engine.IsAboutData(err)
}

// Read returns the state, or nil if there is none.
func (s Store) Read(ctx context.Context, listing Listing) (*State, error) {
	if listing.current() == "" {
		return nil, nil
	}
	type row struct {
		layout.Row
		total int64
	}
	query := s.statement("state", s.Engine.SQL.Render("state/read", s.Schema.Table(listing.current())))
	rows, err := engine.Collect(ctx, s.Engine, query, func(r *row) []any {
		return []any{&r.Kind, &r.Name, &r.Table, &r.Amount, &r.Detail, &r.Time, &r.total}
	})
	if isDamage(ctx, err) {
		return &State{Damage: "it can't be read: " + strings.SplitN(err.Error(), "\n", 2)[0]}, nil
	}
	state := &State{}
	for _, r := range rows {
		if r.Kind != "total" {
			state.Rows = append(state.Rows, r.Row)
		} else if r.Amount != r.total {
			state.Damage = fmt.Sprintf("it has %d rows, and was written with %d", r.Amount, r.total)
		}
	}
	if state.Damage == "" && (len(state.Of(layout.BaselineRow)) != 1 || len(state.Runs()) == 0) {
		state.Damage = "it records no run"
	}
	return state, err
}
