package state

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
)

// catalogCalls is how many drops and renames run at once. They wait on the metastore, not on the workers.
const catalogCalls = 4

func (s Store) execAll(ctx context.Context, task string, series [][]string) error {
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(catalogCalls); s.Engine.Embedded {
		group.SetLimit(1)
	}
	for _, statements := range series {
		group.Go(func() error {
			for _, sql := range statements {
				if err := s.Engine.Exec(ctx, s.statement(task, sql)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// FinishCommit moves a committed run's tables into place, the state last. It may be stopped and started over anywhere.
func (s Store) FinishCommit(ctx context.Context, listing Listing, moves []layout.Move) error {
	if !listing.Has(layout.CommitTable) {
		return nil
	}
	var series [][]string
	for _, move := range moves {
		if move.Kind == layout.Drop || listing.Has(move.Staged) {
			series = append(series, s.mover().Statements(move))
		}
	}
	if err := s.execAll(ctx, "publish", series); err != nil {
		return err
	}
	last := layout.Move{Kind: layout.Replace, Name: layout.StateTable, Staged: layout.CommitTable}
	return s.execAll(ctx, "publish", [][]string{s.mover().Statements(last)})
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
	var series [][]string
	for name := range listing {
		if run := layout.ScratchRun(name); run != "" && chosen(run) {
			series = append(series, []string{s.mover().Drop(name)})
		}
	}
	if s.Engine.Target.Can.MemoryCatalog {
		names, err := engine.Collect(ctx, s.Engine, engine.SQL(s.Engine.SQL.Render("memory tables", layout.MemoryCatalog)),
			func(name *string) []any { return []any{name} })
		if err != nil {
			return err
		}
		for _, name := range names {
			series = append(series, []string{s.Engine.SQL.Render("drop", dialect.Name(layout.MemoryCatalog, name))})
		}
	}
	return s.execAll(ctx, "clean_up", series)
}
