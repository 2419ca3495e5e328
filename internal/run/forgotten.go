package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// isNewSchema reports whether no run has left anything here that says who is forgotten.
func (r *runner) isNewSchema() bool { return r.previous == nil && !r.tables.Has(layout.ForgottenTable) }

// readForgotten reads the record that this run applies: the schema's own, or the one that it takes over.
func (r *runner) readForgotten(ctx context.Context) (err error) {
	r.revision.From, r.revision.Graphs = "", nil
	holder, listing := r.store, r.tables
	takesOver := r.isNewSchema() && r.takesOverRecord()
	if takesOver {
		holder = r.otherStore(r.ForgottenFrom)
		listing, err = holder.List(ctx)
		if err != nil {
			return err
		}
		r.revision.From = holder.Schema.Table(layout.ForgottenTable)
	}
	r.forgotten, err = holder.ReadForgotten(ctx, listing)
	if err == nil && takesOver && !r.forgotten.Exists() {
		return diag.Errorf("--forgotten-from: schema %s has no record of erased people; check the name, or pass none", holder.Schema.Name)
	}
	for _, lookup := range listing.Where(func(name string) bool { return strings.HasSuffix(name, "_"+string(config.Lookup)) }) {
		id := config.ID{Name: strings.TrimSuffix(lookup, "_"+string(config.Lookup))}
		if keys := id.Output(config.KeyList); listing.Has(keys) && listing.Has(id.Output(config.Graph)) && !layout.IsInternal(lookup) {
			r.revision.Graphs = append(r.revision.Graphs, forgotten.Graph{Lookup: holder.Schema.Table(lookup), KeyList: holder.Schema.Table(keys)})
		}
	}
	return err
}

func (r *runner) takesOverRecord() bool {
	return r.ForgottenFrom != "" && r.ForgottenFrom != planner.NoRecord
}

func (r *runner) otherStore(schema string) store.Store {
	return store.New(r.engine, r.engine.Schema(diag.Fold(schema)))
}

// checkOtherRecords stops the first run of a schema that would bring back people who are forgotten in another.
func (r *runner) checkOtherRecords(ctx context.Context) error {
	switch {
	case r.takesOverRecord() && !r.isNewSchema():
		return r.checkTakenOver(ctx)
	case r.ForgottenFrom != "" || !r.isNewSchema():
		return nil
	}
	schemas, err := r.store.SchemasWithRecord(ctx)
	if err != nil {
		return fmt.Errorf("looking for people who are forgotten in other schemas: %w\nIf there are none, pass --forgotten-from none", err)
	}
	var related []string
	for _, schema := range schemas {
		theirs, err := r.otherStore(schema).Peek(ctx)
		switch {
		case engine.IsTransient(err):
			return err
		case err != nil || r.sharesSource(theirs):
			related = append(related, schema)
		}
	}
	if related == nil {
		return nil
	}
	return fmt.Errorf("schema %s is new, and people are forgotten in %s, which may have the same sources. They would come back, so nothing was changed. "+
		"Pass --forgotten-from %s to keep them out here too, or --forgotten-from none", r.store.Schema.Name, english.OxfordWordSeries(related, "and"), related[0])
}

// sharesSource reports whether another schema's last run read one of the config's tables, or may have.
func (r *runner) sharesSource(other *state.State) bool {
	if !other.IsWhole() {
		return true
	}
	for _, table := range r.config.Tables {
		found := r.sources.Tables.Of(table)
		for _, theirs := range other.Sources {
			// An earlier release recorded no names, and a file is found under any database's.
			isAlike := theirs.Name == "" && (theirs.ColumnsDigest == found.Digest() || slices.Contains(other.Outputs, table.Enriched()))
			isSameFile := found.IsViewOfFiles() && strings.HasSuffix(theirs.Name, "."+dialect.Identifier(diag.Fold(table.Name)))
			if theirs.Name == state.SourceName(table) || isAlike || isSameFile {
				return true
			}
		}
	}
	return false
}

// checkTakenOver lets --forgotten-from stay in a command line after the first run, unless it would now be expected to do more.
func (r *runner) checkTakenOver(ctx context.Context) error {
	other := r.otherStore(r.ForgottenFrom)
	listing, err := other.List(ctx)
	if err != nil || !listing.Has(layout.ForgottenTable) {
		return err
	}
	lacking := int64(1)
	if r.forgotten.Exists() {
		query := r.engine.SQL.Render("count entries that are lacking", struct{ Own, Other string }{r.store.Schema.Table(layout.ForgottenTable), other.Schema.Table(layout.ForgottenTable)})
		lacking, err = engine.Value[int64](ctx, r.engine, engine.SQL(query))
	}
	if err != nil || lacking == 0 {
		return err
	}
	return diag.Errorf("people are forgotten in %s who are not in %s, and only a schema's first run can take a record over. "+
		"Forget them here too and leave --forgotten-from out, or run into a new --schema", other.Schema.Name, r.store.Schema.Name)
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

// noteLaterRows says how many rows were left out though they are later than their person's erasure.
func (w *walk) noteLaterRows(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	counts, err := ask(ctx, w.runner, task, binder.Statement(question), func(c *[2]int64) []any { return []any{&c[0], &c[1]} })
	slices.SortFunc(counts, func(a, b [2]int64) int { return int(a[0] - b[0]) })
	for _, count := range counts {
		if count[1] == 0 {
			continue
		}
		alias := w.tableOf(int(count[0])).Alias
		w.updateSummary(func(s *Summary) {
			result := s.Tables[alias]
			result.LaterRowsLeftOut = count[1]
			s.Tables[alias] = result
		})
		w.warn("left out %s of table %s that forgotten people have had since their erasure; for someone who has come back, use `idunify forget --lift`",
			english.Plural(int(count[1]), "row", ""), alias)
	}
	return err
}
