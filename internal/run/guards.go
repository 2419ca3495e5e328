package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/idunify/idunify/internal/bind"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/state"
)

// finding is a row of the answer to a question about guards; see plan.Guard.
type finding struct {
	guard                        plan.Guard
	subject                      string
	found, most, outOf, recorded int64
}

func (f finding) percent() float64 { return 100 * float64(f.found) / float64(f.outOf) }

// limit words the limit that was passed, given the flag that sets it and that flag's value, if it is set.
func (f finding) limit(flag string, given *float64) string {
	if given != nil {
		return fmt.Sprintf("%s %g", flag, *given)
	}
	return "the default limit of " + humanize.Comma(f.most)
}

// wayThrough words the flag that lets a share of that size pass.
func (f finding) wayThrough(flag string, percent float64) string {
	return fmt.Sprintf("\n  If that is right, let this run through with %s %g", flag, math.Ceil(percent))
}

// guard asks about some guards, and notes each that has tripped.
func (w *walk) guard(ctx context.Context, task string, binder bind.Binder, question plan.Step) error {
	findings, err := ask(ctx, w.runner, task, binder.Statement(question), func(f *finding) []any {
		return []any{&f.guard, &f.subject, &f.found, &f.most, &f.outOf, &f.recorded}
	})
	if err != nil {
		return err
	}
	var largest int64
	for _, f := range findings {
		largest = max(largest, f.found)
	}
	hasTooManyValues := slices.ContainsFunc(findings, func(f finding) bool { return f.guard == plan.GroupValues && f.found > f.most })
	r := w.reviewerOf(task, binder, question)
	for _, f := range findings {
		var message string
		switch {
		case f.found <= f.most:
		case f.guard == plan.SourceRows:
			message = w.describeDrop(f)
		case f.guard == plan.DepartedIDs:
			message = fmt.Sprintf("%s has left the config, so all %s of its values count as removed, which is more than %s.%s",
				f.subject, humanize.Comma(f.found), f.limit("--max-changed", w.MaxChanged), f.wayThrough("--max-changed", 100))
		case f.guard == plan.ChangedIDs:
			message, err = r.describeChanges(ctx, f)
		case f.guard == plan.GroupValues || !hasTooManyValues:
			message, err = r.describeGroups(ctx, f, largest)
		}
		if err != nil {
			return err
		}
		w.note(f, message)
	}
	return nil
}

// note keeps a finding, with its message if the guard has tripped.
func (w *walk) note(f finding, message string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if message != "" {
		w.tripped = append(w.tripped, trip{f, message})
	}
	if f.recorded > 0 {
		w.guarded = append(w.guarded, state.Row{Kind: string(f.guard), Name: f.subject, Amount: f.recorded})
	}
}

// trip is a guard that has tripped.
type trip struct {
	finding
	message string
}

// hasTooLargeGroup reports whether a guard has named one of an id's groups.
func (w *walk) hasTooLargeGroup(id string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.ContainsFunc(w.tripped, func(t trip) bool {
		return t.subject == id && (t.guard == plan.GroupValues || t.guard == plan.GroupContacts)
	})
}

// stoppedByGuards is the error of a run whose guards have tripped.
func stoppedByGuards(tripped []trip) error {
	var messages []string
	for _, t := range tripped {
		messages = append(messages, t.message)
	}
	slices.Sort(messages)
	return &TaskError{"guards", reasonedError{errors.New(strings.Join(messages, "\n") + "\nNothing was published"), ErrGuard}}
}

func (w *walk) describeDrop(f finding) string {
	lost := fmt.Sprintf("it has lost %.4g%%, which is more than %s", f.percent(), f.limit("--max-source-drop", w.MaxSourceDrop))
	if f.recorded == 0 {
		lost = "it is empty"
	}
	return fmt.Sprintf("table %s has %s rows, and had %s in the last run: %s.\n  Its export may have failed or be under way; load it whole, and run again.%s",
		f.subject, humanize.Comma(f.recorded), humanize.Comma(f.outOf), lost, f.wayThrough("--max-source-drop", f.percent()))
}

func (r reviewer) describeChanges(ctx context.Context, f finding) (string, error) {
	worst, err := ask(ctx, r.runner, r.task, r.followUps[plan.MostChanged].Bind(r.binder), func(v *countedValue) []any { return []any{&v.groupID, &v.count} })
	var names, kinds []string
	for _, id := range worst {
		names = append(names, fmt.Sprintf("%s (%d)", id.groupID, id.count))
	}
	var byKind map[string]int64
	r.updateSummary(func(s *Summary) { byKind = s.IDs[f.subject].Changed })
	var all int64 // the flag counts the removed too
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		kinds, all = append(kinds, kind+" "+humanize.Comma(byKind[kind])), all+byKind[kind]
	}
	return fmt.Sprintf("%s of the %s previous values of %s would change (%.2f%%), which is more than %s: %s. The ids with most changes: %s."+
		"\n  Look for a change to the keys, masks or salt, or for a source that spells its values anew. With stable: true, ids outlast those.%s",
		humanize.Comma(f.found), humanize.Comma(f.outOf), f.subject, f.percent(), f.limit("--max-changed", r.MaxChanged), strings.Join(kinds, ", "),
		strings.Join(names, ", "), f.wayThrough("--max-changed", 100*float64(all)/float64(f.outOf))), err
}

// describeGroups is also given the key values of the id's largest group, which is what the flag limits.
func (r reviewer) describeGroups(ctx context.Context, f finding, largest int64) (string, error) {
	counted, followUp, limit := "key values", plan.LargestGroups, f.limit("", nil)
	if f.guard == plan.GroupContacts {
		counted, followUp = "emails and phones", plan.MostContacts
	}
	if f.most == int64(r.MaxGroupSize) {
		limit = fmt.Sprint("--max-group-size ", r.MaxGroupSize)
	}
	groups, err := r.largestGroups(ctx, followUp)
	if err != nil {
		return "", err
	}
	message := fmt.Sprintf("%s has a group of %s %s, which is more than %s.", f.subject, humanize.Comma(f.found), counted, limit)
	if groups != nil {
		described, advice, err := r.describe(ctx, groups, counted)
		if err != nil {
			return "", err
		}
		message += fmt.Sprintf(" The largest: %s.%s", strings.Join(described, "; "), advice)
	}
	return message + fmt.Sprint("\n  If that is right, let this run through with --max-group-size ", largest), nil
}
