package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// cleanUpTime bounds what a run does after it has failed or was cancelled.
const cleanUpTime = 2 * time.Minute

// cleanUp leaves a committed run's staged tables for the next run to publish, and drops all else that is no longer needed.
func (r *runner) cleanUp(ctx context.Context, failed bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	err := r.retry(ctx, store.CleanUpTask, func() error {
		if failed {
			if err := r.store.EndQueries(ctx, ""); err != nil {
				return err
			}
		}
		listing, err := r.store.List(ctx)
		if err != nil || listing.Has(layout.CommitTable) {
			return err
		}
		return r.store.DropTables(ctx, listing, listing.Where(r.isDoneWith))
	})
	if err != nil {
		r.warn("scratch tables were left for the next run to drop: %v", err)
		r.leftBehind = fmt.Errorf("tables that hold the people could not be dropped; run forget again: %w", err)
	}
	if err := r.retry(ctx, store.CleanUpTask, func() error { return r.lock.Release(ctx) }); err != nil {
		r.warn("the lock was not released; the next run takes it over, or use `idunify unlock`: %v", err)
	}
}

// isDoneWith reports whether a table can go as this run ends.
func (r *runner) isDoneWith(table string) bool {
	if run := layout.ScratchRun(table); run != "" {
		// A commit whose outcome is unknown may yet arrive, and then needs its tables.
		return run == r.id && !r.isCommitInDoubt || r.summary.Published
	}
	run := layout.DataRun(table)
	if run == "" || !r.summary.Published {
		return run == r.id && !r.hasSentCommit
	}
	isIn := func(backing map[string]string) bool {
		return slices.Contains(slices.Collect(maps.Values(backing)), table)
	}
	// The tables that were behind the views until now stay for the queries in flight. Without a state, any may have been.
	return !isIn(r.backing) && !isIn(r.kept) && (run == r.id || r.revision.Erasure != nil || r.previous.IsWhole() && !isIn(r.previous.Backing))
}

// isOfDeadRun reports whether a table is the leftover of a run that will never be published.
func (r *runner) isOfDeadRun(table string) bool {
	run := layout.ScratchRun(table)
	if data := layout.DataRun(table); data != "" && data != layout.ScriptRunID && r.previous.IsWhole() {
		wasPublished := slices.ContainsFunc(r.previous.Runs, func(past state.PastRun) bool { return past.RunID == data })
		if !wasPublished && !slices.Contains(slices.Concat(slices.Collect(maps.Values(r.previous.Backing)), slices.Collect(maps.Values(r.previous.Kept))), table) {
			run = data
		}
	}
	// A commit by copying may be under way where it can't be seen. It is void only once this run has made its own.
	mayYetCommit := !r.store.Can.RenameTable && run != layout.ScriptRunID && r.tables.Has(layout.StagedState(run))
	return run != "" && run != r.id && !mayYetCommit
}

// expireSnapshots keeps the outputs' old versions from piling up. A failure costs only a warning.
func (r *runner) expireSnapshots(ctx context.Context, thoroughly bool) {
	if r.form == publish.Views || r.store.Publisher().Expire(layout.StateTable, r.KeepSnapshots, false) == nil {
		return
	}
	// A table that this run made for the first time has one version.
	tables := slices.DeleteFunc(r.config.Outputs(), func(name string) bool { return r.tables.FormOf(name) != publish.Tables })
	err := r.timed("expire_snapshots", func() (string, error) {
		return "", r.retry(ctx, store.CleanUpTask, func() error {
			return store.InCatalog(ctx, r.store, tables, func(ctx context.Context, table string) error {
				return r.store.Expire(ctx, table, r.KeepSnapshots, thoroughly)
			})
		})
	})
	if err == nil {
		return
	}
	advice := ""
	if engine.IsRefusal(err) {
		advice = "; `idunify doctor` says what to allow"
	}
	r.warn("old snapshots were not expired, so storage grows%s: %v", advice, err)
}
