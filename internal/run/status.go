package run

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/state"
)

// Status is what `status --json` prints.
type Status struct {
	Schema string            `json:"schema"`
	Runs   []state.PastRun   `json:"runs"`
	Marks  map[string]string `json:"marks"`
	Lock   *state.Holder     `json:"lock"`
	// Unfinished says that the last run is committed, and that the next will finish publishing it.
	Unfinished bool    `json:"unfinished"`
	Next       NextRun `json:"next"`
}

// NextRun is what the next run will be, unless it finds that rows were deleted.
type NextRun struct {
	Mode   string `json:"mode"`
	Reason string `json:"reason"`
}

// ReadStatus looks at an output schema without changing it.
func ReadStatus(ctx context.Context, e *engine.Engine, u *config.Unification, options Options) (*Status, error) {
	r := newRunner(e, u, options)
	listing, err := r.store.List(ctx, nil)
	if err == nil {
		err = r.store.CheckFormat(ctx, listing)
	}
	if err != nil {
		return nil, err
	}
	previous, err := r.store.Read(ctx, listing)
	if err != nil {
		return nil, err
	}
	status := &Status{Schema: r.store.Schema.Name, Runs: previous.PastRuns(), Marks: map[string]string{}, Unfinished: listing.Has(layout.CommitTable)}
	for _, holder := range r.store.Holders(ctx, listing) {
		status.Lock = &holder
	}
	for _, mark := range previous.Of(layout.MarkRow) {
		for _, table := range u.Tables {
			if table.Number == mark.Table && previous.Damage == "" && r.sameConfig(previous) {
				status.Marks[table.Alias] = mark.Detail
			}
		}
	}
	// Sources that can't be found don't stop a look at past runs.
	if err := r.findSources(ctx); err != nil {
		status.Next = NextRun{Mode: "unknown", Reason: "the sources can't be checked: " + err.Error()}
		return status, ctx.Err()
	}
	for _, move := range previous.Of(layout.Replace) {
		if status.Unfinished {
			listing[move.Name] = layout.Comment
		}
	}
	if err := r.learnPublished(ctx, listing); err != nil {
		return nil, err
	}
	next, err := r.decide(ctx, previous)
	status.Next = NextRun{next.mode(), next.reason}
	return status, err
}
