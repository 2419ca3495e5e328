package run

import (
	"context"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/stage"
)

// comparedOutputs are those whose published columns the plan must know. An incremental run knows those of all but the masters.
func (r *runner) comparedOutputs(incremental bool) []string {
	var names []string
	for _, master := range r.config.Masters {
		if master.HasChangedAt && !r.Skip.MasterTables {
			names = append(names, master.Name, master.Removed())
		}
	}
	if incremental {
		return names
	}
	for _, id := range r.config.IDs {
		names = append(names, id.Output(config.Lookup), id.Output(config.Changes))
	}
	for _, table := range r.config.Tables {
		names = append(names, table.Enriched())
	}
	return names
}

// readPublished looks up the columns of those of some tables that exist.
func (r *runner) readPublished(ctx context.Context, names []string) (*stage.Published, error) {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !r.tables.Has(name) })
	published := &stage.Published{HasState: r.previous.IsWhole()}
	return published, r.retry(ctx, plan.PrepareTask, func() (err error) {
		published.Columns, err = r.engine.Columns(ctx, r.store.Schema, names)
		if err != nil {
			return err
		}
		// A catalog leaves out a table that it fails to load, which would then count as missing.
		for _, name := range names {
			if published.Columns[name] == nil {
				return &engine.Error{Message: "the catalog lists no columns of " + name, Transient: true}
			}
		}
		return nil
	})
}
