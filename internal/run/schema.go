package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/store"
)

// readSchema lists the output schema, reads its state, and learns which tables are idunify's.
func (r *runner) readSchema(ctx context.Context) (err error) {
	r.tables, err = r.store.List(ctx)
	if err != nil {
		return err
	}
	if err := r.readState(ctx); err != nil {
		return err
	}
	outputs := r.config.Outputs()
	needed := func(name string) bool {
		return store.IsLock(name) || slices.Contains(outputs, name) || r.idOfSideTable(name) != nil
	}
	// Format 1 does not list the outputs of earlier configs.
	mayBeOurs := func(name string) bool {
		isListed := r.previous.IsWhole() && (r.previous.Format == 1 || slices.Contains(r.previous.Outputs, name))
		return isListed && !layout.IsInternal(name)
	}
	return r.store.ReadComments(ctx, r.tables, needed, mayBeOurs)
}

func (r *runner) readState(ctx context.Context) (err error) {
	r.previous, err = r.store.Read(ctx, r.tables)
	if err != nil {
		return err
	}
	return r.readForgotten(ctx)
}

// noteTables takes a later listing, and keeps the comments that were read before.
func (r *runner) noteTables(later store.Listing) {
	for name, earlier := range r.tables {
		if later.Has(name) && !store.IsLock(name) {
			later[name] = engine.Listed{IsView: later[name].IsView, Comment: earlier.Comment}
		}
	}
	r.tables = later
}

func (r *runner) isOurs(table string) bool {
	return r.tables[table].Comment == layout.Comment && !layout.IsInternal(table)
}

// refuseStrangers fails if the run would replace a table that idunify did not create.
func (r *runner) refuseStrangers() error {
	outputs := r.config.Outputs()
	strangers := r.tables.Where(func(name string) bool {
		return !r.isOurs(name) && (slices.Contains(outputs, name) || r.KeepDebugTables && r.idOfSideTable(name) != nil)
	})
	// While another run publishes, a table may vanish as it is listed, and then shows no comment.
	if len(strangers) == 0 || r.tables.Has(layout.CommitTable) {
		return nil
	}
	return fmt.Errorf("schema %s has tables that idunify did not create, under names that it would write: %s. "+
		"Nothing was changed; rename them, or choose another --schema", r.store.Schema.Name, strings.Join(strangers, ", "))
}

// idOfSideTable returns the id of a debug table or of a list of blocked keys, which only some of its runs make.
func (r *runner) idOfSideTable(table string) *config.ID {
	for _, id := range r.config.IDs {
		if id.IsLoopTable(table) || table == id.Output(config.BlockedKeys) {
			return id
		}
	}
	return nil
}

// otherOutputs are the tables that idunify made, and that are not among the config's outputs.
func (r *runner) otherOutputs() []string {
	outputs := r.config.Outputs()
	return r.tables.Where(func(name string) bool { return r.isOurs(name) && !slices.Contains(outputs, name) })
}

// orphans are the outputs of earlier configs, which no run keeps up to date.
func (r *runner) orphans() []string {
	return slices.DeleteFunc(r.otherOutputs(), func(name string) bool { return r.idOfSideTable(name) != nil })
}

func (r *runner) warnOfOrphans() {
	orphans := r.orphans()
	if len(orphans) > 0 && r.eraser == nil && (!r.Prune || r.DryRun) {
		r.warn("the config no longer makes these tables, which keep their old rows until `run --prune` drops them: %s",
			diag.Printable(strings.Join(orphans, ", ")))
	}
}

// checkSkips refuses to skip a stage whose tables a later stage needs, and no run has published.
func (r *runner) checkSkips() error {
	u, skip := r.config, r.Skip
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
		if !r.tables.Has(name) {
			return diag.Errorf("a later stage needs %s, which is not published, and the stage that builds it is skipped; run once without skipping it", name)
		}
	}
	return nil
}
