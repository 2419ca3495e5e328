package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
)

// The tasks that a store's statements are sent under.
const (
	PublishTask = "publish"
	CompactTask = "compact"
	CleanUpTask = "clean_up"
)

// FinishCommit moves a committed run's tables into place, the state last. It may be stopped and started over anywhere.
func (s Store) FinishCommit(ctx context.Context, listing Listing, moves []publish.Move) error {
	if !listing.Has(layout.CommitTable) {
		return nil
	}
	var replacing, appending []publish.Move
	for _, move := range moves {
		move.Present, move.IsFirst = listing.FormOf(move.Name), !listing.Has(move.Name)
		switch {
		case move.Kind != publish.Drop && !listing.Has(move.Staged):
		case move.Kind == publish.Append:
			appending = append(appending, move)
		default:
			replacing = append(replacing, move)
		}
	}
	if err := s.appendAll(ctx, appending); err != nil {
		return err
	}
	if err := InCatalog(ctx, s, replacing, s.move); err != nil {
		return err
	}
	return s.move(ctx, publish.StateMove(layout.CommitTable))
}

// move carries out one move. A rename or a copy that reaches the server twice fails the second time, so after a failure the schema decides.
func (s Store) move(ctx context.Context, move publish.Move) error {
	if move.Kind == publish.Swap {
		return s.swap(ctx, move)
	}
	for _, sql := range s.Publisher().Statements(move) {
		failure := s.Exec(ctx, PublishTask, sql)
		if failure == nil {
			continue
		}
		listing, err := s.List(ctx)
		if err != nil || !listing.Has(move.Name) {
			return failure
		}
		wasRenamed := sql == s.Publisher().Rename(move.Staged, move.Name) && !listing.Has(move.Staged)
		if !wasRenamed && (!engine.IsNameTaken(failure) || !s.haveSameSize(ctx, move.Name, move.Staged)) {
			return failure
		}
	}
	return nil
}

// swap merges a move's rows into its output. A merge that fails beside its own twin is harmless to send again.
func (s Store) swap(ctx context.Context, move publish.Move) error {
	if move.Columns == nil {
		columns, err := s.Engine.Columns(ctx, s.Schema, []string{move.Staged})
		if err != nil {
			return err
		}
		move.Columns = sqltype.Names(columns[move.Staged])
	}
	statements := s.Publisher().Statements(move)
	err := s.Exec(ctx, PublishTask, statements[0])
	if engine.IsRefusal(err) {
		err = s.Exec(ctx, PublishTask, statements[0])
	}
	if err != nil {
		return err
	}
	return s.Exec(ctx, PublishTask, statements[1:]...)
}

func (s Store) haveSameSize(ctx context.Context, table, other string) bool {
	rows, err := s.Count(ctx, PublishTask, table)
	otherRows, otherErr := s.Count(ctx, PublishTask, other)
	return err == nil && otherErr == nil && rows == otherRows
}

// appendAll adds the staged rows, and keeps them until each table is seen to have them just once.
func (s Store) appendAll(ctx context.Context, moves []publish.Move) error {
	if moves == nil {
		return nil
	}
	commit, err := s.readTable(ctx, layout.CommitTable)
	if err != nil {
		return err
	}
	var staged []string
	for _, move := range moves {
		staged = append(staged, move.Staged)
	}
	// A history may have more columns than the rows that are added to it.
	columns, err := s.Engine.Columns(ctx, s.Schema, staged)
	if err != nil {
		return err
	}
	for _, move := range moves {
		move.Columns = sqltype.Names(columns[move.Staged])
		if err := s.appendOnce(ctx, move, commit.RowsAfter[move.Name]); err != nil {
			return err
		}
	}
	return nil
}

// appendOnce mends the work of a twin: an INSERT that a gateway or a dead run sent at the same time, and whose guard passed too.
// One that commits later still is found by the next run, which is then full.
func (s Store) appendOnce(ctx context.Context, move publish.Move, wanted int64) error {
	statements, mended := s.Publisher().Statements(move), move.Staged+"_once"
	listing, err := s.List(ctx)
	if err != nil {
		return err
	}
	replace := publish.Move{Kind: publish.Replace, Name: move.Name, Staged: mended}
	if listing.Has(mended) {
		if err := s.move(ctx, replace); err != nil {
			return err
		}
	}
	failure := s.Exec(ctx, PublishTask, statements[0])
	if engine.IsTransient(failure) {
		return failure
	}
	if err := s.EndQueries(ctx, PublishTask); err != nil {
		return err
	}
	for {
		rows, err := s.Count(ctx, PublishTask, move.Name)
		switch {
		case err != nil:
			return err
		case rows < wanted && failure != nil:
			return failure
		case rows <= wanted:
			return s.Exec(ctx, PublishTask, statements[1:]...)
		}
		table := layout.NewTable{Table: s.Schema.Table(mended), Select: s.Publisher().WithOneCopyLess(move)}
		err = s.Exec(ctx, PublishTask, s.Publisher().Create(table)...)
		if engine.IsRefusal(err) || err == nil && s.haveSameSize(ctx, move.Name, mended) {
			// The engine can't subtract these rows, or the further ones are a stranger's. The next run sees the count, and is full.
			return s.Exec(ctx, PublishTask, s.Publisher().Drop(mended), statements[1])
		}
		if err != nil {
			return err
		}
		if err := s.move(ctx, replace); err != nil {
			return err
		}
	}
}

// Recover finishes the run whose commit the listing has. A commit that can't be read is left as it is, with all its tables.
func (s Store) Recover(ctx context.Context, listing Listing) error {
	commit, err := s.readTable(ctx, layout.CommitTable)
	if err != nil {
		return err
	}
	isVoid, err := s.isVoid(ctx, listing, commit)
	if err != nil {
		return err
	}
	if isVoid {
		return s.Exec(ctx, PublishTask, s.Publisher().Drop(layout.CommitTable))
	}
	if !commit.IsWhole() {
		return fmt.Errorf("an interrupted run can't be finished, since its commit is damaged: %s. Nothing was changed. "+
			"To give that run up, drop table %s, and run with --full-refresh", commit.DamageText(), s.Schema.Table(layout.CommitTable))
	}
	isDue := func(name string) bool {
		return slices.ContainsFunc(commit.Moves, func(move publish.Move) bool { return move.Name == name && listing.Has(move.Staged) })
	}
	if err := s.ReadComments(ctx, listing, isDue, isDue); err != nil {
		return err
	}
	for _, name := range listing.Where(isDue) {
		if listing[name].Comment != layout.Comment && !layout.IsInternal(name) && !s.isHalfMade(ctx, name, commit.Moves) {
			return fmt.Errorf("an interrupted run can't be finished: table %s was not created by idunify; rename it", name)
		}
	}
	return s.FinishCommit(ctx, listing, commit.Moves)
}

// isVoid reports whether a commit counts for nothing: its copy was cut short, or it is the late work of a run that others have overtaken.
func (s Store) isVoid(ctx context.Context, listing Listing, commit *state.State) (bool, error) {
	if commit == nil {
		return len(listing.Where(layout.IsStagedState)) > 0, nil
	}
	if !commit.IsWhole() || !listing.Has(layout.StateTable) {
		return false, nil
	}
	current, err := s.readTable(ctx, layout.StateTable)
	if err != nil || !current.IsWhole() {
		return false, err
	}
	return commit.Runs[0].Number <= current.Runs[0].Number, nil
}

// isHalfMade reports whether an output without a comment is the move's own work, on an engine that comments in a second statement.
func (s Store) isHalfMade(ctx context.Context, name string, moves []publish.Move) bool {
	return !s.Can.CommentInCreate && slices.ContainsFunc(moves, func(move publish.Move) bool {
		return move.Name == name && s.haveSameSize(ctx, name, move.Staged)
	})
}
