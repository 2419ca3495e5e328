package forget

import (
	"context"
	"maps"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/published"
)

// succession says that one id has led to another.
type succession struct{ earlier, later string }

func (s *succession) fields() []any { return []any{&s.earlier, &s.later} }

// lineage maps some ids, and all that have led to them, to the one among the first that they lead to. An id that a group has is nobody's past.
func lineage(ctx context.Context, result *published.Result, ids []string) (map[string]string, error) {
	leadsTo := map[string]string{}
	for _, id := range ids {
		leadsTo[id] = id
	}
	for len(ids) > 0 {
		found, err := askAbout(ctx, result, "ids changed into listed", ids, (*succession).fields)
		if err != nil {
			return nil, err
		}
		if result.Has(result.Output(config.IssuedIDs)) {
			merged, err := askAbout(ctx, result, "ids merged into listed", ids, (*succession).fields)
			if err != nil {
				return nil, err
			}
			found = append(found, merged...)
		}
		earlier := map[string]string{}
		for _, row := range found {
			if leadsTo[row.earlier] == "" {
				earlier[row.earlier] = leadsTo[row.later]
			}
		}
		if err := dropLive(ctx, result, earlier); err != nil {
			return nil, err
		}
		maps.Copy(leadsTo, earlier)
		ids = slices.Sorted(maps.Keys(earlier))
	}
	return leadsTo, nil
}

func dropLive(ctx context.Context, result *published.Result, ids map[string]string) error {
	live, err := sizesOf(ctx, result, slices.Sorted(maps.Keys(ids)))
	maps.DeleteFunc(ids, func(id, _ string) bool { return live[id] > 0 })
	return err
}

// idsOfValues are the ids that some values have kept or led, as far as the tables remember them, and that no group has now.
func idsOfValues(ctx context.Context, result *published.Result, values []group.Value) ([]string, error) {
	type numberedMask struct {
		Number int
		Mask   config.Mask
	}
	var masks []numberedMask
	for i, mask := range result.Masks {
		masks = append(masks, numberedMask{i + 1, mask})
	}
	var led []string
	for chunk := range slices.Chunk(values, itemsInStatement) {
		ids, err := published.Ask(ctx, result, "ids led by listed values", struct {
			Items []group.Value
			Masks []numberedMask
		}{chunk, masks}, func(id *string) []any { return []any{id} })
		if err != nil {
			return nil, err
		}
		led = append(led, ids...)
	}
	found, err := askAbout(ctx, result, "listed ids that changed", led, func(id *string) []any { return []any{id} })
	if err == nil && result.Has(result.Output(config.IssuedIDs)) {
		var kept []string
		kept, err = askAbout(ctx, result, "ids kept by listed values", values, func(id *string) []any { return []any{id} })
		found = append(found, kept...)
	}
	if err != nil {
		return nil, err
	}
	ids := map[string]string{}
	for _, id := range found {
		ids[id] = id
	}
	err = dropLive(ctx, result, ids)
	return slices.Sorted(maps.Keys(ids)), err
}

// formerIDs lists what an id's tables must lose: the own ids, those that the values have had, and the ids of other groups that hold the values.
// It also maps each to the id that it leads to.
func formerIDs(ctx context.Context, result *published.Result, own []string, values []group.Value) ([]forgotten.FormerID, map[string]string, error) {
	past, err := idsOfValues(ctx, result, values)
	if err != nil {
		return nil, nil, err
	}
	groups, err := groupsOf(ctx, result, values)
	if err != nil {
		return nil, nil, err
	}
	// An id's past is followed only from one that is certainly the person's: an id that a value once led may have been a group of several.
	isOwn := map[string]bool{}
	for _, id := range own {
		isOwn[id] = true
	}
	roots := slices.Concat(own, slices.Concat(slices.Collect(maps.Values(groups))...))
	leadsTo, err := lineage(ctx, result, slices.Compact(slices.Sorted(slices.Values(roots))))
	var former []forgotten.FormerID
	for _, id := range slices.Sorted(maps.Keys(leadsTo)) {
		switch root := leadsTo[id]; {
		case isOwn[root]:
			former = append(former, forgotten.FormerID{Value: id})
		case id == root && !result.Stable: // if it changes, that is since a forgotten value led it
			former = append(former, forgotten.FormerID{Value: id})
		default:
			former = append(former, forgotten.FormerID{Value: id, GoesWith: root})
		}
	}
	for _, id := range past {
		former = append(former, forgotten.FormerID{Value: id})
	}
	return former, leadsTo, err
}
