package run

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// Status is what `status --json` prints.
type Status struct {
	Schema string            `json:"schema"`
	Runs   []state.PastRun   `json:"runs"`
	Marks  map[string]string `json:"marks"`
	// Tables is what the last run counted, by alias.
	Tables map[string]state.TableResult `json:"tables,omitempty"`
	Lock   *store.Holder                `json:"lock"`
	// Unfinished says that the last run is committed, and that the next will finish publishing it.
	Unfinished bool    `json:"unfinished"`
	Next       NextRun `json:"next"`
}

// NextRun is what the next run will be.
type NextRun struct {
	Mode   string `json:"mode"`
	Reason string `json:"reason"`
}

// ReadStatus looks at an output schema without changing it.
func ReadStatus(ctx context.Context, e *engine.Engine, u *config.Unification, options Options) (*Status, error) {
	r := newRunner(e, u, options)
	if err := r.readSchema(ctx); err != nil {
		return nil, err
	}
	status := &Status{Schema: r.store.Schema.Name, Runs: r.previous.PastRuns(), Marks: map[string]string{}, Unfinished: r.tables.Has(layout.CommitTable)}
	if len(status.Runs) > 0 {
		status.Tables = status.Runs[0].Tables
	}
	for _, holder := range r.store.Holders(ctx, r.tables) {
		status.Lock = &holder
	}
	for _, table := range u.Tables {
		if r.previous.IsWhole() && r.hasSameIDs() && r.previous.Sources[table.Number].Mark != "" {
			status.Marks[table.Alias] = r.previous.Sources[table.Number].Mark
		}
	}
	// Sources that can't be found don't stop a look at past runs.
	if err := r.findSources(ctx); err != nil {
		status.Next = NextRun{Mode: "unknown", Reason: "the sources can't be checked: " + err.Error()}
		return status, ctx.Err()
	}
	next, err := r.foresee(ctx)
	status.Next = NextRun{plan.ModeName(next.incremental), next.reason}
	return status, err
}
