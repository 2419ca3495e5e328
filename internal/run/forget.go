package run

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/stage"
	"github.com/idunify/idunify/internal/store"
)

// Site is the output schema and the sources of a run that holds the lock.
type Site struct {
	Engine  *engine.Engine
	Schema  layout.Schema
	Record  forgotten.Record
	Sources source.Tables
}

// Found names, in SQL, the tables in which a search has left the people; see stage.People. Pins is "" for an id without pins.
type Found struct {
	Site
	Named, Members, Values, Pins string
}

// Eraser says whom Forget erases.
type Eraser interface {
	Search() stage.Search
	// Approve refuses the people, or returns the classes of their entries. It may be asked again after a transient failure.
	Approve(context.Context, Found) ([]forgotten.Class, error)
	// Announce is told what the erasure does to ids, just before it is committed. An error stops it.
	Announce([]Change) error
}

// Change is an id that an erasure takes out, with the kind Erased, or one that it changes.
type Change struct{ ID, Previous, New, Kind string }

// Erased is the kind of an id that no table holds any more.
const Erased = "erased"

// bytesForRequest is about what this process holds for each person of an erasure: their values, and the SQL that would delete their rows.
const bytesForRequest = 6000

// publishAll turns off what would leave an output as it is, or a copy of it.
func (o *Options) publishAll() {
	o.Skip, o.KeepDebugTables, o.AppendOnly, o.KeepPrevious = config.Stages{}, false, false, false
}

// Forget is a run that also erases people. It builds the groups twice: as they are now, to find the people, and then without their rows.
func Forget(ctx context.Context, e *engine.Engine, u *config.Unification, options Options, eraser Eraser) (*Summary, error) {
	options.publishAll()
	options.Prune = true
	r := newRunner(e, u, options)
	r.eraser = eraser
	err := e.SparingMemory(ctx, bytesForRequest*uint64(len(eraser.Search().Spellings)), func() error { return r.run(ctx) })
	if err == nil && !r.DryRun && e.Embedded {
		err = r.timed("rewrite_file", func() (string, error) { return "", e.RewriteFile(ctx) })
	}
	return r.summedUp(errors.Join(err, r.leftBehind))
}

// Lift is a full run that lets the later rows of some forgotten values count. The function returns their hashes. Without any, nothing is run.
func Lift(ctx context.Context, e *engine.Engine, u *config.Unification, options Options, hashes func(context.Context, Site) ([]string, error)) (*Summary, error) {
	options.publishAll()
	r := newRunner(e, u, options)
	r.lift = hashes
	return r.summedUp(r.run(ctx))
}

func (r *runner) site() Site { return Site{r.engine, r.store.Schema, r.forgotten, r.sources.Tables} }

func (r *runner) findLifted(ctx context.Context) (mode, error) {
	return full("later rows of a forgotten value count again"), r.retry(ctx, plan.PrepareTask, func() (err error) {
		r.revision.Lifted, err = r.lift(ctx, r.site())
		return err
	})
}

// findPeople settles whom the run erases, and how it must then run.
func (r *runner) findPeople(ctx context.Context, chosen mode) (mode, error) {
	if orphans := r.orphans(); len(orphans) > 0 {
		r.warn("the config no longer makes these tables, so forgetting drops them: %s", strings.Join(orphans, ", "))
	}
	var people stage.People
	search := r.eraser.Search()
	w, err := r.startWalk(ctx, chosen, func(input planner.Input) (p *plan.Plan) {
		p, people = planner.Search(input, search)
		return p
	})
	if err != nil {
		return mode{}, err
	}
	if err := w.finish(ctx); err != nil {
		return mode{}, err
	}
	r.updateSummary(func(s *Summary) { r.warnedInSearch = slices.Clone(s.Warnings) })
	found := Found{Site: r.site(), Named: w.binder.Table(people.Named), Members: w.binder.Table(people.Members), Values: w.binder.Table(people.Values)}
	if people.Pins != nil {
		found.Pins = w.binder.Table(*people.Pins)
	}
	erasure := &forgotten.Erasure{
		ID: search.ID.Name, Values: found.Values, OwnIDs: w.binder.Table(people.IDs), Salt: cmp.Or(r.forgotten.Salt, rand.Text()),
		SpellsAnew: !r.previous.IsWhole() || !r.hasSameIDs(),
	}
	err = r.retry(ctx, plan.PrepareTask, func() (err error) {
		erasure.Classes, err = r.eraser.Approve(ctx, found)
		return err
	})
	r.revision.Erasure, chosen.isAlarming = erasure, false
	if chosen.incremental && !r.engine.Embedded {
		// A deleted row stays in its file until that is written anew.
		chosen = full("every table is written anew, so that no file holds the people")
	}
	return chosen, err
}

func (r *runner) announceErasure() error {
	if r.eraser == nil {
		return nil
	}
	defer debug.FreeOSMemory() // publishing needs what the announcement took
	return r.eraser.Announce(r.changes)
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
