package explorer

import (
	"context"
	"net/http"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/profile"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

type runsView struct {
	ID   *config.ID
	IDs  []*config.ID
	Runs []state.PastRun
	// Running holds the lock on a server.
	Running []store.Holder
}

func (v *visit) runs(ctx context.Context) (page, error) {
	id, err := v.config.FindID(v.query.Get("of"))
	if err != nil {
		return page{}, err
	}
	output := store.New(v.engine, v.schema)
	listing, err := output.List(ctx)
	if err != nil {
		return page{}, err
	}
	current, err := output.Read(ctx, listing)
	view := runsView{id, v.config.IDs, current.PastRuns(), output.Holders(ctx, listing)}
	return page{Title: "Runs", ID: id, Content: render("runs.html", view)}, err
}

type runView struct {
	state.PastRun
	Changes []changesOfID
}

// changesOfID are the first of the Count changes that a run made to one id.
type changesOfID struct {
	ID    *config.ID
	First []profile.Change
	Count int64
}

// IsCut reports whether some changes are left out.
func (c changesOfID) IsCut() bool { return int64(len(c.First)) < c.Count }

func (v *visit) run(ctx context.Context) (page, error) {
	current, err := v.state(ctx)
	if err != nil {
		return page{}, err
	}
	runs := current.PastRuns()
	place := slices.IndexFunc(runs, func(run state.PastRun) bool { return run.RunID == v.request.PathValue("run") })
	if place < 0 {
		return page{}, &problem{Status: http.StatusNotFound, Title: "There is no such run", Advice: "Only the latest runs are kept."}
	}
	view := runView{PastRun: runs[place]}
	for _, id := range v.config.IDs {
		changes, err := v.changesOfRun(ctx, id, view.PastRun)
		if err != nil {
			return page{}, err
		}
		view.Changes = append(view.Changes, changes)
	}
	return page{Title: "Run " + view.RunID, Content: render("run.html", view)}, nil
}

func (v *visit) changesOfRun(ctx context.Context, id *config.ID, run state.PastRun) (changesOfID, error) {
	const shown = 200
	changes := changesOfID{ID: id}
	result, err := v.open(ctx, id)
	if err != nil {
		return changes, err
	}
	if !result.Has(id.Output(config.Changes)) {
		return changes, published.Missing(id.Output(config.Changes))
	}
	changes.First, err = published.Ask(ctx, result, "changes of run", struct {
		*published.Result
		Clock, Limit int64
	}{result, run.Time.Unix(), shown}, func(c *profile.Change) []any { return []any{&c.Kind, &c.PreviousID, &c.NewID, &changes.Count} })
	return changes, err
}
