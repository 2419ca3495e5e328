package state

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
)

// catalogCalls is how many drops and renames run at once. They wait on the metastore, not on the workers.
const catalogCalls = 4

// inCatalog does catalog work for each item, several at once.
func inCatalog[T any](ctx context.Context, s Store, items []T, work func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(catalogCalls); s.Engine.Embedded {
		group.SetLimit(1)
	}
	for _, item := range items {
		group.Go(func() error { return work(ctx, item) })
	}
	return group.Wait()
}

// move carries out one move. A rename that was sent twice fails the second time, so after a failure the schema decides.
func (s Store) move(ctx context.Context, move layout.Move) error {
	renamed := func() bool {
		listing, err := s.List(ctx, nil)
		return err == nil && listing.Has(move.Name) && !listing.Has(move.Staged)
	}
	for _, sql := range s.mover().Statements(move) {
		err := s.Engine.Exec(ctx, s.statement("publish", sql))
		if err != nil && (sql != s.mover().Rename(move.Staged, move.Name) || !renamed()) {
			return err
		}
	}
	return nil
}

// FinishCommit moves a committed run's tables into place, the state last. It may be stopped and started over anywhere.
func (s Store) FinishCommit(ctx context.Context, listing Listing, moves []layout.Move) error {
	if !listing.Has(layout.CommitTable) {
		return nil
	}
	pending := slices.DeleteFunc(slices.Clone(moves), func(move layout.Move) bool {
		return move.Kind != layout.Drop && !listing.Has(move.Staged)
	})
	if err := inCatalog(ctx, s, pending, s.move); err != nil {
		return err
	}
	return s.move(ctx, layout.Move{Kind: layout.Replace, Name: layout.StateTable, Staged: layout.CommitTable})
}

// Recover finishes a run that died after its commit. It reports whether there was one.
func (s Store) Recover(ctx context.Context, listing Listing) (bool, error) {
	if !listing.Has(layout.CommitTable) {
		return false, nil
	}
	commit, err := s.Read(ctx, listing)
	if err != nil {
		return false, err
	}
	var moves []layout.Move
	for _, row := range commit.Rows {
		if move, ok := layout.MoveOf(row); ok {
			moves = append(moves, move)
		}
	}
	for _, move := range moves {
		if comment, exists := listing[move.Name]; exists && listing.Has(move.Staged) && s.Engine.Target.Can.ListComments && comment != layout.Comment {
			return false, fmt.Errorf("an interrupted run can't be finished: table %s was not created by idunify; rename it", move.Name)
		}
	}
	// A damaged commit becomes a damaged state, which makes the next run full.
	return true, s.FinishCommit(ctx, listing, moves)
}

// DropScratch drops the scratch tables of the runs that are chosen.
func (s Store) DropScratch(ctx context.Context, listing Listing, chosen func(runID string) bool) error {
	var drops []string
	for name := range listing {
		if run := layout.ScratchRun(name); run != "" && chosen(run) {
			drops = append(drops, s.mover().Drop(name))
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
		return s.Engine.Exec(ctx, s.statement("clean_up", sql))
	})
}
