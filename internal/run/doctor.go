package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/store"
)

// Check is one thing that a run needs, or makes use of.
type Check struct {
	Name  string `json:"name"`
	Works bool   `json:"works"`
	// Stops says that a run would fail for this.
	Stops   bool   `json:"stops"`
	Problem string `json:"problem,omitempty"`
	// Advice says what mends it, or what a run does without.
	Advice string `json:"advice,omitempty"`
}

// Diagnosis is what `doctor --json` prints.
type Diagnosis struct {
	Engine    string  `json:"engine"`
	Connector string  `json:"connector,omitempty"`
	Schema    string  `json:"schema"`
	Checks    []Check `json:"checks"`
	// Publishing says how outputs would be put in place. It is "" if they can't be.
	Publishing string `json:"publishing"`
	CanRun     bool   `json:"can_run"`
}

func (d *Diagnosis) note(name string, problem error, stops bool, advice string) {
	check := Check{Name: name, Works: problem == nil}
	if problem != nil {
		check.Stops, check.Problem, check.Advice = stops, problem.Error(), advice
	}
	d.Checks, d.CanRun = append(d.Checks, check), d.CanRun && !check.Stops
}

// Diagnose tries each thing that a run needs, on tiny tables that it then drops. It takes no lock.
func Diagnose(ctx context.Context, e *engine.Engine, u *config.Unification, options Options) *Diagnosis {
	r := newRunner(e, u, options)
	d := &Diagnosis{Engine: e.Target.Dialect, Connector: e.Target.Connector, Schema: r.store.Schema.Name, CanRun: true}
	d.note("read the sources", r.readSources(ctx), true, "grant SELECT on each source table")
	err := r.readSchema(ctx)
	if err == nil {
		err = r.refuseStrangers()
	}
	d.note("read the output schema", err, true, "")
	isNew, err := e.CreateSchema(ctx, r.store.Schema, r.Location)
	d.note("have the output schema", err, true, "make the user the owner of schema "+d.Schema+", or have someone create it")
	if err != nil {
		return d
	}
	if isNew {
		defer e.DropEmptySchema(context.WithoutCancel(ctx), r.store.Schema)
	}
	err = r.withProbe(ctx, func(probe *store.Probe) error { return r.tryAll(ctx, probe, d) })
	d.note("create and drop tables", err, true, "")
	if !e.Embedded {
		canSee, err := e.SeesQueries(ctx)
		if err == nil && !canSee {
			err = errors.New("neither system.runtime.queries nor /v1/query answers")
		}
		d.note("see a dead run's queries", err, false, "they are left to end by themselves; to have them ended, let the user list their own queries")
	}
	if d.CanRun {
		d.Publishing = describePublishing(r.form, r.store)
	}
	return d
}

func (r *runner) readSources(ctx context.Context) error {
	if err := r.findSources(ctx); err != nil {
		return err
	}
	var failures []error
	for _, table := range r.config.Tables {
		query := r.engine.SQL.Render("first row that counts", struct{ Table, Condition string }{r.sources.Tables.Of(table).SQL(), cmp.Or(table.Where.SQL, "true")})
		_, err := engine.Value[int](ctx, r.engine, engine.SQL(query))
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (r *runner) tryAll(ctx context.Context, probe *store.Probe, d *Diagnosis) error {
	ofAppend, err := probe.TryAppend(ctx)
	if err != nil {
		return err
	}
	d.note("add rows to a table", ofAppend, false, "a run copies the table instead, and compiled scripts fail; to mend it, grant INSERT, and on Hive pass "+
		fmt.Sprintf("--session %s.insert_existing_partitions_behavior=APPEND, or on Delta over S3 set delta.enable-non-concurrent-writes", r.engine.Catalog))
	ofReplace, ofRename, err := r.tryReplacing(ctx, probe)
	if err != nil {
		return err
	}
	hasVersions := r.store.Can.ExpireSnapshots || r.store.Can.Vacuum
	if hasVersions {
		d.note("replace a table", ofReplace, false, "a run does without")
	}
	d.note("rename a table", ofRename, false, "a run does without; compile scripts with --publish views or --publish tables")
	ofView, err := probe.TryView(ctx)
	if err != nil {
		return err
	}
	d.note("create a view", ofView, r.form == publish.Views, "outputs can only be tables: allow views, or pass --publish tables")
	if !hasVersions || !r.store.Can.ReplaceTable {
		return nil
	}
	ofExpire, err := probe.TryExpire(ctx, r.KeepSnapshots)
	d.note("expire snapshots", ofExpire, false, "storage grows until someone else does; raise --keep-snapshots to the catalog's least retention, "+
		"or let the user set the catalog's session properties, and on Delta execute system.vacuum")
	return err
}

func describePublishing(form publish.Form, s store.Store) string {
	switch {
	case form == publish.Views:
		return "views, each replaced in one step"
	case s.Can.Transactions:
		return "tables, all replaced in one transaction"
	case s.Can.ReplaceTable:
		return "tables, each replaced in one step"
	case s.Can.RenameTable:
		return "tables, each dropped and renamed, and so missing for a moment"
	}
	return "tables, each dropped and copied, and so missing while it is written"
}
