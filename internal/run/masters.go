package run

import (
	"context"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/plan"
)

// readEarlierMasters looks up the columns of the published masters that changed_at compares rows with.
func (r *runner) readEarlierMasters(ctx context.Context) error {
	var names []string
	for _, master := range r.config.Masters {
		if master.HasChangedAt && r.tables.Has(master.Name) && !r.Skip.MasterTables {
			names = append(names, master.Name)
		}
	}
	return r.retry(ctx, plan.PrepareTask, func() (err error) {
		r.earlierMasters, err = r.engine.Columns(ctx, r.store.Schema, names)
		if err != nil {
			return err
		}
		// A catalog leaves out a table that it fails to load, and every row would then count as changed.
		for _, name := range names {
			if r.earlierMasters[name] == nil {
				return &engine.Error{Message: "the catalog lists no columns of " + name + ", which changed_at needs", Transient: true}
			}
		}
		return nil
	})
}
