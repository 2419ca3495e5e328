package explain

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/published"
)

// ofID is the data of the templates that ask about one value of an id.
type ofID struct {
	*published.Result
	Value string
}

// lookUpID finds the group of an id, or of the one that it was merged into. That group's leader stands for it.
func lookUpID(ctx context.Context, result *published.Result, id string) (subject, error) {
	s, current := subject{askedID: id, status: "found"}, id
	if result.Has(result.Output(config.IssuedIDs)) {
		rows, err := published.Ask(ctx, result, "current id", ofID{result, id}, func(id *sql.NullString) []any { return []any{id} })
		switch {
		case err != nil:
			return s, err
		case rows != nil && !rows[0].Valid:
			s.status, s.reason = "gone", "no row holds a key value of that person any more"
			return s, nil
		case rows != nil && rows[0].String != id:
			s.status, current = "merged", rows[0].String
		}
	}
	groups, err := published.Ask(ctx, result, "group of id", ofID{result, current}, (*published.Heading).Fields)
	if groups == nil {
		s.status, s.reason = "unknown", fmt.Sprintf("it is not in %s; if it changed, %s has its successor", result.Output(config.Lookup), result.Output(config.Changes))
		return s, err
	}
	s.groups, s.value = groups, groups[0].Leader
	return s, err
}
