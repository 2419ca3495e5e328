package run

import (
	"cmp"
	"context"
	"fmt"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/store"
)

// withProbe tries things on a tiny table, and starts over after a transient failure.
func (r *runner) withProbe(ctx context.Context, try func(*store.Probe) error) error {
	mayExist := false
	return r.retry(ctx, plan.PrepareTask, func() error {
		probe, err := r.store.StartProbe(ctx, r.id, mayExist)
		mayExist = true
		if err != nil {
			return r.engine.ExplainFailedCreate(ctx, r.store.Schema, false, err)
		}
		if err := try(probe); err != nil {
			return err
		}
		return probe.End(ctx)
	})
}

// findAbilities learns how this catalog can replace a table, and settles the outputs' form. The metastore and the user's rights
// decide that as much as the connector does.
func (r *runner) findAbilities(ctx context.Context) error {
	if r.Publish != publish.Auto && r.Publish != publish.Tables && r.Publish != publish.Views {
		return diag.Errorf("outputs are published as tables or as views, not as %q", r.Publish)
	}
	if r.engine.Embedded {
		r.settleForm()
		return nil
	}
	return r.withProbe(ctx, func(probe *store.Probe) error {
		if _, _, err := r.tryReplacing(ctx, probe); err != nil || r.form != publish.Views {
			return err
		}
		refusal, err := probe.TryView(ctx)
		if refusal != nil {
			return fmt.Errorf("outputs can't be published as views here: %w\nNothing was changed; allow views, or pass --publish tables", refusal)
		}
		return err
	})
}

// tryReplacing returns the refusals to replace and to rename a table.
func (r *runner) tryReplacing(ctx context.Context, probe *store.Probe) (ofReplace, ofRename, err error) {
	can := &r.store.Can
	if can.ExpireSnapshots || can.Vacuum {
		ofReplace, err = probe.TryReplace(ctx)
		if err != nil {
			return nil, nil, err
		}
		can.ReplaceTable = ofReplace == nil
	}
	ofRename, err = probe.TryRename(ctx)
	can.RenameTable = ofRename == nil
	r.settleForm()
	return ofReplace, ofRename, err
}

func (r *runner) settleForm() {
	switch can := r.store.Can; {
	case r.Publish != publish.Auto:
		r.form = r.Publish
	case can.Transactions || can.ReplaceTable || can.RenameTable:
		r.form = publish.Tables
	default:
		r.form = publish.Views
	}
}

// keepForm has the outputs stay views if they are, for a command that takes no --publish.
func (r *runner) keepForm() {
	r.Publish = cmp.Or(r.Publish, r.tables.FormOf(r.config.IDs[0].Output(config.Lookup)))
}

// kindOfReplacing is the move that puts a table in an output's place.
func (r *runner) kindOfReplacing() publish.Kind {
	if r.form == publish.Views {
		return publish.View
	}
	return publish.Replace
}

// canChangeRows reports whether a published table takes the change that a probe tries.
func (r *runner) canChangeRows(ctx context.Context, try func(*store.Probe, context.Context) (refusal, err error)) (bool, error) {
	if r.form == publish.Views || r.engine.Embedded {
		return r.form != publish.Views, nil
	}
	var refusal error
	err := r.withProbe(ctx, func(probe *store.Probe) (err error) {
		refusal, err = try(probe, ctx)
		return err
	})
	return refusal == nil, err
}
