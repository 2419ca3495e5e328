package run

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/group"
	"github.com/idunify/idunify/internal/planner"
)

// guardError is a result that the user asked not to have published.
type guardError string

func (e guardError) Error() string { return string(e) }

// review learns what building an id found, warns of a suspicious group, and checks the guards.
func (r *runner) review(ctx context.Context, id *config.ID, questions planner.Questions) error {
	type fact struct {
		name           string
		number, amount int64
	}
	task := id.Name + ".review"
	facts, err := ask(ctx, r, task, questions.Sizes, func(f *fact) []any { return []any{&f.name, &f.number, &f.amount} })
	if err != nil {
		return err
	}
	result, sizes := r.summary.IDs[id.Name], map[int64]int64{}
	outcome := planner.Outcome{Loops: result.Loops, Moved: map[int]bool{}}
	result.Changed = map[string]int64{}
	var changed, distinctValues int64
	for _, f := range facts {
		switch f.name {
		case "size":
			sizes[f.number] = f.amount
			result.Count, result.KeyValues, result.LargestGroup = result.Count+f.amount, result.KeyValues+f.number*f.amount, max(result.LargestGroup, f.number)
		case "key values":
			distinctValues = f.amount
		case "moved in table":
			outcome.Moved[int(f.number)] = true
		default:
			result.Changed[f.name], changed = f.amount, changed+f.amount
		}
	}
	if id.DoNotMerge {
		result.KeyValues = distinctValues // a claimed value is in several groups
	}
	r.summary.IDs[id.Name], r.input.Outcomes[id] = result, outcome

	var tripped error
	if tooLarge := r.MaxGroupSize > 0 && result.LargestGroup > r.MaxGroupSize; tooLarge || group.Suspicious(sizes) {
		groups, advice, err := r.largestGroups(ctx, task, id, questions)
		if err != nil {
			return err
		}
		if tooLarge {
			tripped = guardError(fmt.Sprintf("%s has a group of more than --max-group-size %d key values. The largest: %s.%s",
				id.Name, r.MaxGroupSize, strings.Join(groups, "; "), advice))
		} else {
			r.warn("%s has a suspiciously large group: %s.%s", id.Name, groups[0], advice)
		}
	}
	if r.MaxChanged != nil && changed > 0 {
		err := r.checkChanged(ctx, task, id, questions, changed)
		if _, isGuard := errors.AsType[guardError](err); err != nil && !isGuard {
			return err
		}
		tripped = errors.Join(tripped, err)
	}
	return tripped
}

// largestGroups describes the largest groups, and says what to do about the first.
func (r *runner) largestGroups(ctx context.Context, task string, id *config.ID, questions planner.Questions) (groups []string, advice string, err error) {
	type value struct {
		id, text string
		key      int
		amount   int64
	}
	largest, err := ask(ctx, r, task, questions.Largest, func(v *value) []any { return []any{&v.id, &v.key, &v.text, &v.amount} })
	if err != nil {
		return nil, "", err
	}
	for _, g := range largest {
		groups = append(groups, fmt.Sprintf("%s has %s key values, led by %s %q", g.id, humanize.Comma(g.amount), id.Keys[g.key-1].Name, g.text))
	}
	culprit := largest[0]
	if questions.Hub != nil {
		hubs, err := ask(ctx, r, task, questions.Hub(culprit.key, culprit.text), func(v *value) []any { return []any{&v.key, &v.text, &v.amount} })
		if err != nil {
			return nil, "", err
		}
		// A value is to blame only if it reaches a good part of the group by itself.
		const share, fewest = 20, 5
		if len(hubs) > 0 && hubs[0].amount >= max(fewest, culprit.amount/share) {
			culprit = hubs[0]
			key := id.Keys[culprit.key-1]
			advice = fmt.Sprintf("\n  %s %q is linked to %s of them. If it is not one person's, give key %s (%s) this:\n    %s",
				key.Name, culprit.text, humanize.Comma(culprit.amount), key.Name, key.At, key.Exclusion(culprit.text))
		}
	}
	if r.ExplainCommand != nil {
		advice += "\n  To look at it once it is published: " + r.ExplainCommand(id.Name, id.Keys[culprit.key-1].Name, culprit.text)
	}
	return groups, advice, nil
}

func (r *runner) checkChanged(ctx context.Context, task string, id *config.ID, questions planner.Questions, changed int64) error {
	previous, err := ask(ctx, r, task, questions.PreviousIDs, func(count *int64) []any { return []any{count} })
	if err != nil || 100*float64(changed) <= *r.MaxChanged*float64(previous[0]) {
		return err
	}
	type changedID struct {
		id      string
		changes int64
	}
	worst, err := ask(ctx, r, task, questions.MostChanged, func(g *changedID) []any { return []any{&g.id, &g.changes} })
	if err != nil {
		return err
	}
	var names []string
	for _, g := range worst {
		names = append(names, fmt.Sprintf("%s (%d)", g.id, g.changes))
	}
	return guardError(fmt.Sprintf("%d of the %d previous values of %s would change (%.2f%%), which is more than --max-changed %g. The ids with most changes: %s.",
		changed, previous[0], id.Name, 100*float64(changed)/float64(previous[0]), *r.MaxChanged, strings.Join(names, ", ")))
}
