package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/state"
)

// mode is whether a run is incremental, and why.
type mode struct {
	incremental bool
	reason      string
	// isAlarming makes the reason a warning too.
	isAlarming bool
}

func full(format string, args ...any) mode { return mode{reason: fmt.Sprintf(format, args...)} }

func damaged(format string, args ...any) mode {
	return mode{reason: fmt.Sprintf(format, args...), isAlarming: true}
}

// foresee gives the next run's mode without changing the schema. It counts a commit's tables as being in place.
func (r *runner) foresee(ctx context.Context) (mode, error) {
	if !r.tables.Has(layout.CommitTable) {
		return r.chooseMode(ctx)
	}
	tables := maps.Clone(r.tables)
	for _, move := range r.previous.Moves {
		if move.Kind != publish.Drop {
			tables[move.Name] = engine.Listed{Comment: layout.Comment}
		}
	}
	return r.modeByState(tables.Has), nil
}

// chooseMode says all that can be said before the sources are counted.
func (r *runner) chooseMode(ctx context.Context) (mode, error) {
	chosen := r.modeByState(r.tables.Has)
	if !chosen.incremental {
		return chosen, nil
	}
	// An INSERT that ran twice, or not at all, shows in its table's size.
	for _, table := range r.config.Tables {
		name := table.Enriched()
		left, wasAppended := r.previous.RowsAfter[name]
		if !wasAppended {
			continue
		}
		rows, err := r.store.Count(ctx, plan.PrepareTask, name)
		if err != nil {
			return mode{}, err
		}
		if rows != left {
			return damaged("%s has %d rows, and the last run left %d", name, rows, left), nil
		}
	}
	return chosen, nil
}

func (r *runner) modeByState(exists func(table string) bool) mode {
	previous := r.previous
	switch {
	case previous == nil && slices.ContainsFunc(r.config.Outputs(), exists):
		return damaged("the state table %s is missing", layout.StateTable)
	case previous == nil && r.FullRefresh:
		return full("a full refresh was asked for")
	case previous == nil:
		return full("there is no earlier run")
	case previous.Damage != "":
		return damaged("the state table %s is damaged: %s", layout.StateTable, previous.Damage)
	}
	if missing := r.missingOutput(exists); missing != "" {
		return damaged("the output table %s is missing", missing)
	}
	if reason := r.reasonToRunInFull(); reason != "" {
		return full("%s", reason)
	}
	return mode{incremental: true, reason: "the config's ids and the source columns are those of the last run"}
}

func (r *runner) hasSameIDs() bool { return r.previous.Baseline.Digest == r.config.IDsDigest() }

// missingOutput names a table that an incremental run builds on, and that is gone. A master table is just built again.
func (r *runner) missingOutput(exists func(table string) bool) string {
	if !r.hasSameIDs() || r.previous.Baseline.Quality == state.Partial {
		return ""
	}
	for _, name := range r.config.Outputs() {
		if r.config.MasterOf(name) == nil && !exists(name) {
			return name
		}
	}
	return ""
}

func (r *runner) reasonToRunInFull() string {
	const day = 24 * time.Hour
	baseline := r.previous.Baseline
	age := int(r.Now.Truncate(day).Sub(baseline.LastFullRun.Truncate(day)) / day)
	switch never := planner.NeverIncremental(r.config, r.sources.Tables); {
	case r.FullRefresh:
		return "a full refresh was asked for"
	case r.previous.Format < layout.Format:
		return "an earlier release wrote the state"
	case !r.hasSameIDs():
		return "the config changed"
	case never != "":
		return never
	case r.forgotten.Entries != r.previous.Forgotten || r.forgotten.Has(forgotten.OfFormat2):
		return "the record of erased people has changed"
	case baseline.Quality == state.Partial:
		return "the last run skipped an id or the enrichments"
	case baseline.Quality == state.AppendOnly && !r.AppendOnly:
		return "the last run was --append-only, and may have left stale ids"
	case baseline.LastFullRun.Unix() > r.Now.Unix():
		return fmt.Sprintf("the last full run's clock, %s, lies in the future", baseline.LastFullRun.Format(time.RFC3339))
	case r.FullRefreshDays > 0 && age >= r.FullRefreshDays:
		return fmt.Sprintf("the last full run was %d days ago (--full-refresh-days is %d)", age, r.FullRefreshDays)
	}
	if slices.ContainsFunc(r.config.Outputs(), r.changesForm) {
		return "the outputs change between tables and views"
	}
	for _, table := range r.config.Tables {
		if r.previous.Sources[table.Number].ColumnsDigest != r.sources.Tables.Of(table).Digest() {
			return fmt.Sprintf("the columns of table %s changed", table.Alias)
		}
	}
	return ""
}

// changesForm reports whether an output is a table and will be a view, or the reverse. Until the catalog is tried, only --publish tells.
func (r *runner) changesForm(output string) bool {
	present, wanted := r.tables.FormOf(output), cmp.Or(r.form, r.Publish)
	return present != publish.Auto && wanted != publish.Auto && present != wanted
}
