package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/store"
)

// Site is what deciding on an erasure may look at. The lock is held meanwhile.
type Site struct {
	Schema  layout.Schema
	Record  forgotten.Record
	Sources source.Tables
	// Clock is the run's, in Unix seconds.
	Clock int64
}

// Change is an id that an erasure takes out, with the kind Erased, or one that it changes.
type Change struct{ ID, Previous, New, Kind string }

// Erased is the kind of an id that no table holds any more.
const Erased = "erased"

// Forget is a run that also erases people. Decide says whom; it may be asked again after a transient failure.
func Forget(ctx context.Context, e *engine.Engine, u *config.Unification, options Options, decide func(context.Context, Site) (*forgotten.Erasure, error)) (*Summary, []Change, error) {
	options.Skip, options.KeepDebugTables, options.AppendOnly, options.KeepPrevious, options.Prune = config.Stages{}, false, false, false, true
	r := newRunner(e, u, options)
	r.decide = decide
	err := r.run(ctx)
	if err == nil && !r.DryRun && e.Embedded {
		err = r.timed("rewrite_file", func() (string, error) { return "", e.RewriteFile(ctx) })
	}
	summary, err := r.summedUp(errors.Join(err, r.leftBehind))
	return summary, r.changes, err
}

// decideErasure settles whom the run erases, and how it must then run.
func (r *runner) decideErasure(ctx context.Context, chosen mode) (mode, error) {
	if orphans := r.orphans(); len(orphans) > 0 {
		r.warn("the config no longer makes these tables, so forgetting drops them: %s", strings.Join(orphans, ", "))
	}
	err := r.retry(ctx, plan.PrepareTask, func() (err error) {
		r.erasure, err = r.decide(ctx, Site{r.store.Schema, r.forgotten, r.sources.Tables, r.Now.Unix()})
		return err
	})
	if chosen.incremental && !r.engine.Embedded {
		// A deleted row stays in its file until that is written anew.
		chosen = full("every table is written anew, so that no file holds the people")
	}
	return chosen, err
}

// checkForgotten refuses a run that could bring erased people back.
func (r *runner) checkForgotten() error {
	if r.previous.IsWhole() && r.forgotten.Entries < r.previous.Forgotten {
		return fmt.Errorf("table %s must have %d rows, and has %d, so erased people could come back. Nothing was changed; restore the table. "+
			"If the sources no longer hold those people, you may drop table %s instead",
			layout.ForgottenTable, r.previous.Forgotten, r.forgotten.Entries, layout.StateTable)
	}
	return r.forgotten.Check(r.config)
}

// noteErased keeps the answer to the question of which ids an erasure takes out or changes.
func (w *walk) noteErased(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	changes, err := ask(ctx, w.runner, task, binder.Statement(question), func(c *Change) []any {
		c.ID = question.Asks.ID
		return []any{&c.Previous, &c.New, &c.Kind}
	})
	w.updateSummary(func(*Summary) { w.changes = append(w.changes, changes...) })
	return err
}

// expireAllSnapshots leaves each output only its present version. What the server forbids is left to an administrator.
func (r *runner) expireAllSnapshots(ctx context.Context) error {
	if r.form == publish.Views {
		return nil // each table behind a view is new
	}
	var forbidden []string
	var refusal error
	for _, table := range slices.Concat(r.config.Outputs(), []string{layout.ForgottenTable}) {
		if !r.tables.Has(table) {
			continue
		}
		err := r.retry(ctx, store.CleanUpTask, func() error { return r.store.Expire(ctx, table, 0, true) })
		switch {
		case engine.IsRefusal(err):
			forbidden, refusal = append(forbidden, r.store.Publisher().Expire(table, 0, true)...), err
		case err != nil:
			return fmt.Errorf("the people are erased from the tables, but not yet from their old snapshots; run forget again: %w", err)
		}
	}
	if forbidden == nil {
		return nil
	}
	var settings []string
	for name, value := range r.engine.AllowingRetention(0) {
		settings = append(settings, r.engine.SQL.Render("set session", [2]string{name, value}))
	}
	slices.Sort(settings)
	return fmt.Errorf("the people are erased from the tables, but old snapshots still hold them: %w\nAn administrator must run, in catalog %s:\n%s;",
		refusal, r.engine.Catalog, strings.Join(append(settings, forbidden...), ";\n"))
}
