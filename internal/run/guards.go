package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
)

// trip notes a result that the user asked not to have published.
func (w *walk) trip(finding error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tripped = append(w.tripped, finding)
}

func (r reviewer) checkChanged(ctx context.Context, found findings) error {
	var changed int64
	for _, ids := range found.changed {
		changed += ids
	}
	if r.MaxChanged == nil || changed == 0 {
		return nil
	}
	previous, err := r.askNumber(ctx, r.task, r.followUps[plan.PreviousIDs].Bind(r.binder))
	if err != nil || 100*float64(changed) <= *r.MaxChanged*float64(previous) {
		return err
	}
	worst, err := ask(ctx, r.runner, r.task, r.followUps[plan.MostChanged].Bind(r.binder), func(v *countedValue) []any { return []any{&v.groupID, &v.count} })
	if err != nil {
		return err
	}
	var names []string
	for _, id := range worst {
		names = append(names, fmt.Sprintf("%s (%d)", id.groupID, id.count))
	}
	r.trip(fmt.Errorf("%d of the %d previous values of %s would change (%.2f%%), which is more than --max-changed %g. The ids with most changes: %s",
		changed, previous, r.id.Name, 100*float64(changed)/float64(previous), *r.MaxChanged, strings.Join(names, ", ")))
	return nil
}

// checkDepartedIDs applies --max-changed to the ids that have left the config, all of whose values count as removed.
func (r *runner) checkDepartedIDs(ctx context.Context) error {
	if r.MaxChanged == nil || *r.MaxChanged >= 100 || r.previous == nil {
		return nil
	}
	var tripped []error
	for _, name := range r.previous.IDs {
		lookup := (&config.ID{Name: name}).Output(config.Lookup)
		if !r.tables.Has(lookup) || slices.ContainsFunc(r.config.IDs, func(id *config.ID) bool { return id.Name == name }) {
			continue
		}
		count, err := r.askNumber(ctx, plan.PrepareTask, r.engine.SQL.Render("count ids of lookup", r.store.Schema.Table(lookup)))
		if err != nil {
			return err
		}
		if count > 0 {
			tripped = append(tripped, fmt.Errorf("%s has left the config, so all %d of its values count as removed (100%%), which is more than --max-changed %g",
				name, count, *r.MaxChanged))
		}
	}
	if tripped != nil {
		return stoppedByGuards(tripped...)
	}
	return nil
}
