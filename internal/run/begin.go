package run

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
)

// begin clears up after dead runs, and learns what the last good one left.
func (r *runner) begin(ctx context.Context, listing state.Listing) error {
	return r.timed("prepare", func() (string, error) {
		fresh := true
		return "", r.retry(ctx, "prepare", func(bool) (err error) {
			if !fresh {
				if listing, err = r.store.List(ctx, nil); err != nil {
					return err
				}
			}
			fresh = false
			interrupted, err := r.recoverDeadRuns(ctx, &listing)
			if err != nil {
				return err
			}
			return r.learnPrevious(ctx, listing, interrupted)
		})
	})
}

// recoverDeadRuns returns the ids of the runs that did not end cleanly, and "" for one whose commit it finished.
func (r *runner) recoverDeadRuns(ctx context.Context, listing *state.Listing) (map[string]bool, error) {
	interrupted := map[string]bool{}
	for _, holder := range r.lock.Previous {
		interrupted[holder.RunID] = true
		r.warn("took over the lock of a dead run: %s", diag.Printable(holder.String()))
	}
	refresh := func(changed bool, err error) error {
		if changed && err == nil {
			*listing, err = r.store.List(ctx, nil)
		}
		return err
	}
	own := func(tag string) bool { return strings.HasPrefix(tag, r.store.Tag("")) }
	ended, err := r.engine.EndQueries(ctx, r.store.TagPrefix(), own)
	// A dead run's query may also have committed since the schema was listed.
	if err := refresh(ended || len(interrupted) > 0, err); err != nil {
		return nil, err
	}
	if err := r.store.CheckFormat(ctx, *listing); err != nil {
		return nil, err
	}
	finished, err := r.store.Recover(ctx, *listing)
	if err := refresh(finished, err); err != nil {
		return nil, err
	}
	if interrupted[""] = finished; finished {
		r.warn("finished publishing a run that was interrupted after its commit")
		if _, err := r.inspectSchema(ctx); err != nil {
			return nil, err
		}
	}
	return interrupted, r.store.DropScratch(ctx, *listing, func(run string) bool {
		interrupted[run] = true
		return true
	})
}

func (r *runner) learnPrevious(ctx context.Context, listing state.Listing, interrupted map[string]bool) error {
	previous, err := r.store.Read(ctx, listing)
	if err != nil {
		return err
	}
	if err := r.learnPublished(ctx, listing); err != nil {
		return err
	}
	if err := r.checkSkips(); err != nil {
		return err
	}
	verdict, err := r.decide(ctx, previous)
	r.setMode(verdict)
	if previous == nil || previous.Damage != "" {
		return err
	}
	facts, last := &r.input.Facts, previous.Runs()[0]
	facts.HasState = true
	facts.SameConfig = r.sameConfig(previous) && layout.Baseline(previous.Of(layout.BaselineRow)[0].Detail) != layout.Partial
	facts.Redo = (interrupted[""] || interrupted[last.Name]) && last.Time == *facts.Now
	facts.PreviousMarks, facts.MasterDigests = map[int]string{}, map[string]string{}
	for _, row := range previous.Of(layout.MarkRow) {
		facts.PreviousMarks[row.Table] = row.Detail
	}
	for _, row := range previous.Of(layout.MasterRow) {
		facts.MasterDigests[row.Name] = row.Detail
	}
	return err
}

// learnPublished notes which of our tables exist, and the columns of those that keep history.
func (r *runner) learnPublished(ctx context.Context, listing state.Listing) (err error) {
	if !r.engine.Target.Can.ListComments && slices.ContainsFunc(slices.Collect(maps.Keys(listing)), r.isLeftOver) {
		if listing, err = r.store.List(ctx, r.isLeftOver); err != nil {
			return err
		}
	}
	published, replaces := map[string][]string{}, r.replaces()
	for name, comment := range listing {
		if replaces(name) || r.isLeftOver(name) && comment == layout.Comment {
			published[name] = nil
		}
	}
	var histories []string
	for _, id := range r.input.Config.IDs {
		for _, output := range []config.Output{config.SourceStats, config.ResultStats, config.Changes} {
			if listing.Has(id.Output(output)) {
				histories = append(histories, id.Output(output))
			}
		}
	}
	columns, err := r.engine.Columns(ctx, r.store.Schema, histories)
	for name, own := range columns {
		published[name] = sqltype.Names(own)
	}
	r.input.Published = published
	return err
}

// checkSkips refuses to skip a stage whose tables a later stage needs, and no run has published.
func (r *runner) checkSkips() error {
	u, skip := r.input.Config, r.Skip
	var needed []string
	for _, id := range u.IDs {
		if skip.Has(id) && (!skip.Enrichments || !skip.MasterTables && len(u.Masters) > 0) {
			needed = append(needed, id.Output(config.Graph), id.Output(config.Lookup), id.Output(config.KeyList))
		}
	}
	for _, s := range u.Sources() {
		if skip.Enrichments && !skip.MasterTables {
			needed = append(needed, s.Table.Enriched())
		}
	}
	for _, name := range needed {
		if _, exists := r.input.Published[name]; !exists {
			return diag.Errorf("a later stage needs %s, which is not published, and the stage that builds it is skipped; run once without skipping it", name)
		}
	}
	return nil
}
