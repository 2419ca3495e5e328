package profile

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/state"
	"github.com/idunify/idunify/internal/store"
)

// Source is a published id, with what the state says of its enriched tables.
type Source struct {
	*published.Result
	config *config.Unification
	// whyRowsMislead says why the key values of an enriched row, as the config reads them, may not be those of the graph. It is "" if they are.
	whyRowsMislead string
}

// Open reads the state, and sets the result's TrustEnrichedIDs by it.
func Open(ctx context.Context, u *config.Unification, result *published.Result) (Source, error) {
	output := store.New(result.Engine, result.Schema)
	listing, err := output.List(ctx)
	if err != nil {
		return Source{}, err
	}
	current, err := output.Read(ctx, listing)
	if err != nil || !current.IsWhole() {
		return Source{Result: result, config: u}, err
	}
	result.TrustEnrichedIDs = current.Baseline.Quality == state.Exact
	from := Source{Result: result, config: u}
	switch {
	case current.Baseline.Quality == state.Partial:
		from.whyRowsMislead = "the last run skipped an id or the enrichments"
	case current.Format == 1:
		from.whyRowsMislead = "an earlier release wrote the tables, and its state can't tell whether the config has changed"
	case current.Baseline.Digest != u.IDsDigest():
		from.whyRowsMislead = "the config has changed since the last run"
	}
	return from, nil
}
