package run

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/planner"
	"github.com/idunify/idunify/internal/state"
)

// verdict is whether a run is full, and why.
type verdict struct {
	incremental bool
	reason      string
	// alarming reasons are also warnings.
	alarming bool
}

func full(format string, args ...any) verdict { return verdict{reason: fmt.Sprintf(format, args...)} }

func damaged(format string, args ...any) verdict {
	return verdict{reason: fmt.Sprintf(format, args...), alarming: true}
}

func (v verdict) mode() string {
	if v.incremental {
		return "incremental"
	}
	return "full"
}

func (r *runner) setMode(v verdict) {
	r.input.Incremental, r.summary.Mode, r.summary.Reason = v.incremental, v.mode(), v.reason
	if v.alarming {
		r.warn("%s, so this run is full", v.reason)
	}
}

func (r *runner) sameConfig(previous *state.State) bool {
	return previous.Of(layout.BaselineRow)[0].Name == r.input.Config.Digest()
}

// decide says all that can be said before the sources are counted.
func (r *runner) decide(ctx context.Context, previous *state.State) (verdict, error) {
	switch {
	case previous == nil && len(r.input.Published) > 0:
		return damaged("the state table %s is missing", layout.StateTable), nil
	case previous != nil && previous.Damage != "":
		return damaged("the state table %s is damaged: %s", layout.StateTable, previous.Damage), nil
	case previous == nil && !r.FullRefresh:
		return full("there is no earlier run"), nil
	case previous == nil:
		return full("a full refresh was asked for"), nil
	}
	if missing := r.missingOutput(previous); missing != "" {
		return damaged("the output table %s is missing", missing), nil
	}
	if v := r.byHistory(previous); v.reason != "" {
		return v, nil
	}
	for _, row := range previous.Of(layout.RowsAfterRow) {
		rows, err := engine.Value[int64](ctx, r.engine, r.query("prepare", r.engine.SQL.Render("count", r.store.Schema.Table(row.Name))))
		if err != nil || rows != row.Amount {
			return damaged("%s has %d rows, and the last run left %d", row.Name, rows, row.Amount), err
		}
	}
	return verdict{incremental: true, reason: "the config and the source columns are those of the last run"}, nil
}

// missingOutput names a table that the last run left and that is gone.
func (r *runner) missingOutput(previous *state.State) string {
	if !r.sameConfig(previous) || layout.Baseline(previous.Of(layout.BaselineRow)[0].Detail) == layout.Partial {
		return ""
	}
	for _, name := range r.input.Config.Outputs() {
		isMaster := slices.ContainsFunc(r.input.Config.Masters, func(master *config.Master) bool { return master.Name == name })
		wasBuilt := slices.ContainsFunc(previous.Of(layout.MasterRow), func(row layout.Row) bool { return row.Name == name })
		if _, exists := r.input.Published[name]; !exists && (!isMaster || wasBuilt) {
			return name
		}
	}
	return ""
}

func (r *runner) byHistory(previous *state.State) verdict {
	const day = 24 * time.Hour
	baseline := previous.Of(layout.BaselineRow)[0]
	age := int(r.Options.Now.Truncate(day).Sub(time.Unix(baseline.Time, 0).Truncate(day)) / day)
	switch never := planner.NeverIncremental(r.input.Config); {
	case r.FullRefresh:
		return full("a full refresh was asked for")
	case !r.sameConfig(previous):
		return full("the config changed")
	case never != "":
		return full("%s", never)
	case layout.Baseline(baseline.Detail) == layout.Partial:
		return full("the last run skipped an id or the enrichments")
	case layout.Baseline(baseline.Detail) == layout.AppendOnly && !r.AppendOnly:
		return full("the last run was --append-only, and may have left stale ids")
	case r.FullRefreshDays > 0 && age >= r.FullRefreshDays:
		return full("the last full run was %d days ago (--full-refresh-days is %d)", age, r.FullRefreshDays)
	}
	recorded := map[int]string{}
	for _, row := range previous.Of(layout.ColumnsRow) {
		recorded[row.Table] = row.Detail
	}
	for _, table := range r.input.Config.Tables {
		if recorded[table.Number] != r.input.Sources.Of(table).Digest() {
			return full("the columns of table %s changed", table.Alias)
		}
	}
	return verdict{}
}

// readMarks learns each table's new mark. Rows that were deleted turn the run full.
func (r *runner) readMarks(ctx context.Context, query string) error {
	type row struct {
		table int
		mark  sql.NullString
		planner.Reading
		hasLostRows bool
	}
	rows, err := ask(ctx, r, "get_next_high_water_mark", query, func(m *row) []any {
		return []any{&m.table, &m.mark, &m.HasNewRows, &m.HasLateRows, &m.hasLostRows}
	})
	r.input.Readings = map[int]planner.Reading{}
	lost := map[int]bool{}
	for _, m := range rows {
		m.Mark = m.mark.String
		r.input.Readings[m.table], lost[m.table] = m.Reading, m.hasLostRows
	}
	tables := r.input.Config.Tables
	if i := slices.IndexFunc(tables, func(table *config.Table) bool { return lost[table.Number] }); i >= 0 {
		r.setMode(full("rows were deleted from table %s", tables[i].Alias))
	}
	for _, table := range tables {
		if r.input.Incremental && r.input.Readings[table.Number].HasLateRows {
			r.warn("table %s has late rows, at or below its previous mark, so it is read whole", table.Alias)
		}
	}
	return err
}
