package store

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/sqltype"
)

// catalogCalls is how many drops and renames run at once. They wait on the metastore, not on the workers.
const catalogCalls = 4

// inCatalog does catalog work for each item, several at once.
func inCatalog[T any](ctx context.Context, s Store, items []T, work func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(catalogCalls)
	if s.Engine.Embedded {
		group.SetLimit(1)
	}
	for _, item := range items {
		group.Go(func() error { return work(ctx, item) })
	}
	return group.Wait()
}

// move carries out one move. A rename that was sent twice fails the second time, so after a failure the schema decides.
func (s Store) move(ctx context.Context, move publish.Move) error {
	renamed := func() bool {
		listing, err := s.List(ctx, nil)
		return err == nil && listing.Has(move.Name) && !listing.Has(move.Staged)
	}
	for _, sql := range s.Publisher().Statements(move) {
		err := s.Engine.Exec(ctx, s.Statement("publish", sql))
		if err != nil && (sql != s.Publisher().Rename(move.Staged, move.Name) || !renamed()) {
			return err
		}
	}
	return nil
}

// FinishCommit moves a committed run's tables into place, the state last. It may be stopped and started over anywhere.
func (s Store) FinishCommit(ctx context.Context, listing Listing, moves []publish.Move) error {
	if !listing.Has(layout.CommitTable) {
		return nil
	}
	pending := slices.DeleteFunc(slices.Clone(moves), func(move publish.Move) bool {
		return move.Kind != publish.Drop && !listing.Has(move.Staged)
	})
	if err := inCatalog(ctx, s, pending, s.move); err != nil {
		return err
	}
	return s.move(ctx, publish.StateMove(layout.CommitTable))
}

// Recover finishes the run whose commit the listing has. A commit that can't be read is left as it is, with all its tables.
func (s Store) Recover(ctx context.Context, listing Listing) error {
	commit, err := s.Read(ctx, listing)
	if err != nil {
		return err
	}
	if commit.Damage != "" {
		return fmt.Errorf("an interrupted run can't be finished, since its commit is damaged: %s. Nothing was changed. "+
			"To give that run up, drop table %s, and run with --full-refresh", commit.Damage, s.Schema.Table(layout.CommitTable))
	}
	var appended []string
	for _, move := range commit.Moves {
		comment, exists := listing[move.Name]
		if exists && listing.Has(move.Staged) && s.Engine.Target.Can.ListComments && comment != layout.Comment {
			return fmt.Errorf("an interrupted run can't be finished: table %s was not created by idunify; rename it", move.Name)
		}
		if move.Kind == publish.Append {
			appended = append(appended, move.Staged)
		}
	}
	// A history may have more columns than the rows that are added to it.
	columns, err := s.Engine.Columns(ctx, s.Schema, appended)
	if err != nil {
		return err
	}
	for i, move := range commit.Moves {
		commit.Moves[i].Columns = sqltype.Names(columns[move.Staged])
	}
	return s.FinishCommit(ctx, listing, commit.Moves)
}

// DropScratch drops the scratch tables of the runs that are chosen.
func (s Store) DropScratch(ctx context.Context, listing Listing, chosen func(runID string) bool) error {
	var drops []string
	for name := range listing {
		if run := layout.ScratchRun(name); run != "" && chosen(run) {
			drops = append(drops, s.Publisher().Drop(name))
		}
	}
	if s.Engine.Target.Can.MemoryCatalog {
		names, err := engine.Collect(ctx, s.Engine, engine.SQL(s.Engine.SQL.Render("memory tables", layout.MemoryCatalog)),
			func(name *string) []any { return []any{name} })
		if err != nil {
			return err
		}
		for _, name := range names {
			drops = append(drops, s.Engine.SQL.Render("drop", dialect.Name(layout.MemoryCatalog, name)))
		}
	}
	return inCatalog(ctx, s, drops, func(ctx context.Context, sql string) error {
		return s.Engine.Exec(ctx, s.Statement("clean_up", sql))
	})
}
