package store

import (
	"context"
	"fmt"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
)

// current names the table that holds the state, or is "". A committed run counts even while it is being published.
func (l Listing) current() string {
	for _, name := range []string{layout.CommitTable, layout.StateTable} {
		if l.Has(name) {
			return name
		}
	}
	return ""
}

// Read returns the state, or nil if there is none. One that a newer release wrote is an error.
func (s Store) Read(ctx context.Context, listing Listing) (*state.State, error) {
	name := listing.current()
	if name == "" {
		return nil, nil
	}
	read, err := s.readTable(ctx, name)
	if read == nil && err == nil && name == layout.CommitTable {
		return &state.State{Damage: read.DamageText()}, nil
	}
	return read, err
}

// Peek reads the state without the lock. A run that is publishing moves its state, so a read that fails is made again from a new listing.
func (s Store) Peek(ctx context.Context) (read *state.State, err error) {
	const looks = 3
	for range looks {
		listing, listErr := s.List(ctx)
		if listErr != nil {
			return nil, listErr
		}
		read, err = s.Read(ctx, listing)
		if read != nil {
			break
		}
	}
	return read, err
}

// readTable reads a state or a commit. It returns nil for one without rows.
func (s Store) readTable(ctx context.Context, name string) (*state.State, error) {
	query := s.Statement(plan.PrepareTask, state.ReadQuery(s.Engine.SQL, s.Schema.Table(name)))
	rows, err := engine.Collect(ctx, s.Engine, query, (*state.Row).Fields)
	if err != nil {
		return s.explainFailedRead(ctx, name, err)
	}
	read := state.Decode(rows)
	if read != nil && read.Format > layout.Format {
		return nil, s.newerFormat(read.Format)
	}
	return read, nil
}

func (s Store) newerFormat(format int) error {
	return fmt.Errorf("the state in schema %s has format %d, and this idunify reads up to %d; upgrade idunify. Nothing was changed",
		s.Schema.Name, format, layout.Format)
}

// explainFailedRead finds damage only in what the table is seen to be. An error by itself proves nothing: storage may have timed out.
func (s Store) explainFailedRead(ctx context.Context, name string, failure error) (*state.State, error) {
	table := s.Schema.Table(name)
	failure = fmt.Errorf("reading %s: %w", table, failure)
	if engine.IsTransient(failure) {
		return nil, failure
	}
	tables, err := s.Engine.Columns(ctx, s.Schema, []string{name})
	if err != nil || tables[name] == nil {
		return nil, failure
	}
	missing := state.MissingColumn(tables[name])
	if missing == "" {
		return nil, fmt.Errorf("%w\nNothing was changed. If its files are lost for good, drop the table, and run with --full-refresh", failure)
	}
	if missing != state.FormatColumn {
		format, err := engine.Value[int](ctx, s.Engine, s.Statement(plan.PrepareTask, state.FormatQuery(s.Engine.SQL, table)))
		if err != nil {
			return nil, err
		}
		if format > layout.Format {
			return nil, s.newerFormat(format)
		}
	}
	return &state.State{Damage: "it can't be read: it has no column " + missing}, nil
}
