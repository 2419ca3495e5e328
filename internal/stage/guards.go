package stage

import (
	"slices"
	"strconv"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/state"
)

// Guards are the limits that the user has set. For one that is not set, its default holds.
type Guards struct {
	MaxGroupSize              int      // 0 if it is not set
	MaxChanged, MaxSourceDrop *float64 // percent
}

// percentage is a limit in SQL, or "" if it is not set.
func percentage(limit *float64) string {
	if limit == nil {
		return ""
	}
	return strconv.FormatFloat(*limit, 'f', -1, 64)
}

// lastState is the state table, or a subquery without rows if the run has none to read.
func (b *Builder) lastState() query.Relation {
	if b.Published != nil && !b.Published.HasState {
		return b.sql.Define("no_state", "", b.sql.Render("no state", nil))
	}
	return query.Relation(b.Schema.Table(layout.StateTable))
}

// mayBePublished reports false for an output that is known to be missing. A script creates such a one, empty.
func (b *Builder) mayBePublished(output string) bool {
	return b.Incremental || b.Published == nil || b.Published.Columns[output] != nil
}

func (t task) askGuard(asks plan.Asks, purpose, body string) {
	t.add(plan.Step{Kind: plan.Question, Purpose: purpose, SQL: t.complete(body), Asks: &asks})
}

// guardGroupSizes asks whether a group is too large to be one person.
func guardGroupSizes(t task, id *config.ID, histogram query.Relation, followUps map[plan.FollowUp]plan.SQL) {
	contacts := each(contactKeys(id), func(key numberedKey) int { return key.Number })
	t.askGuard(plan.Asks{Topic: plan.GroupSizes, ID: id.Name, FollowUps: followUps}, "The largest group of "+id.Name+", against its limits.",
		t.sql.Render("guards/group_sizes", struct {
			ID               string
			Histogram, State query.Relation
			Contacts         []int
			Most             int
			// OnlyRaises is set for `forget`, whose flag is first of all a limit on the people that it erases.
			OnlyRaises bool
		}{id.Name, histogram, t.lastState(), contacts, t.Guards.MaxGroupSize, t.IsSearch || t.Erasure != nil}))
}

// guardChanges asks whether too many of the previous ids change.
func guardChanges(t task, ids IDs) {
	id := ids.ID
	lookup := id.Output(config.Lookup)
	if !t.mayBePublished(lookup) {
		return
	}
	previous := t.sql.Render("count ids of lookup", t.published(lookup))
	if t.Incremental {
		previous = t.sql.Render("count groups of histogram", t.sql.Define("previous_histogram", "", state.HistogramQuery(t.sql.Set, t.Schema, id.Name)))
	}
	followUps := map[plan.FollowUp]plan.SQL{plan.MostChanged: plan.SQL(t.sql.Render("most changed", ids.Changes))}
	t.askGuard(plan.Asks{Topic: plan.Losses, ID: id.Name, FollowUps: followUps}, "The previous values of "+id.Name+" that change, against their limit.",
		t.sql.Render("guards/changes", struct {
			ID, Previous, Percent string
			Changes               query.Relation
		}{id.Name, previous, percentage(t.Guards.MaxChanged), ids.Changes}))
}

// GuardSources asks whether a table has lost too many rows, or an id has left the config.
func GuardSources(b *Builder, enriched map[*config.Table]Enriched) {
	t, percent := b.task("guard_sources", plan.Condition{}), percentage(b.Guards.MaxSourceDrop)
	counts := func(table *config.Table) []string { return rowCounts(b, table) }
	size := func(table *config.Table) query.Size {
		return b.sql.Size(b.sql.Render("union", counts(table))).Plus(query.Size{Stages: len(counts(table))})
	}
	const stagesOfTheRest = 10
	for _, batch := range query.Batches(b.Config.Tables, b.Target.Can.Stages-stagesOfTheRest, size) {
		t.askGuard(plan.Asks{Topic: plan.Losses}, "The rows that each table has lost, against their limit.", b.sql.Render("guards/source_rows", struct {
			Counts  []string
			Aliases []string
			State   query.Relation
			Percent string
		}{slices.Concat(each(batch, counts)...), each(batch, func(table *config.Table) string { return table.Alias }), b.lastState(), percent}))
		for _, table := range batch {
			if b.Published == nil && !b.Skip.Enrichments {
				t.lastStep().Needs = append(t.lastStep().Needs, plan.EmptyOutput{Name: table.Enriched(), Select: b.sql.Render("none", enriched[table].Rows)})
			}
		}
	}
	if b.Guards.MaxChanged != nil {
		t.askGuard(plan.Asks{Topic: plan.Losses}, "All values of an id that has left the config count as removed.", b.sql.Render("guards/departed_ids", struct {
			IDs     []string
			State   query.Relation
			Percent string
		}{each(b.Config.IDs, func(id *config.ID) string { return id.Name }), b.lastState(), percentage(b.Guards.MaxChanged)}))
	}
}

// rowCount is the data of the template "row count", which gives one measure of a table.
type rowCount struct {
	Alias, Measure string
	Rows           Rows
	// Amount is an aggregate of the rows.
	Amount string
}

// rowCounts are SELECTs of a table's alias, a measure, and an amount. The amounts of one measure add up.
func rowCounts(b *Builder, table *config.Table) []string {
	r := b.readings[table]
	count := func(measure string, from query.Relation, conditions ...string) rowCount {
		return rowCount{Alias: table.Alias, Measure: measure, Rows: Rows{From: from, Conditions: conditions}}
	}
	counts := []rowCount{count("now", r.taken.From)}
	switch {
	case table.Marked() && b.onlyAppends():
		counts[0] = count("now", r.origin.From)
	case table.Marked():
		counts[0] = count("now", query.Of(*b.Plan.Measures.Days), b.sql.Render("is of table", table.Number))
		counts[0].Amount = b.sql.Render("rows of days", nil)
	}
	if table.Where.SQL != "" {
		counts = append(counts, count("now", query.Relation(b.Sources.Of(table).SQL()), b.sql.Render("is not true", table.Where.SQL)))
	}
	if b.mayBePublished(table.Enriched()) && (b.Published != nil || !b.Skip.Enrichments) {
		enriched := b.published(table.Enriched())
		if !b.Incremental || table.Where.SQL != "" && table.Marked() {
			counts = append(counts, count("enriched", enriched))
		}
		if hasPublishedMark(b, table) {
			stored := windowOf(b, table, asStored(b, r.origin.Columns))
			if b.onlyAppends() {
				stored.Oldest = b.sql.Render("least mark", dayCountOf(b, r.origin))
			}
			counts = append(counts, count("expired", enriched, b.sql.Render("is before oldest mark", stored)))
		}
	}
	return each(counts, func(count rowCount) string { return b.sql.Render("row count", count) })
}

// hasPublishedMark reports whether a table's mark column is, or may be, in its published enriched table, in the same type.
func hasPublishedMark(b *Builder, table *config.Table) bool {
	if !table.Marked() || b.Incremental || b.Published == nil {
		return table.Marked()
	}
	name := table.IncrementalColumns[0].Name
	mark, _ := asStored(b, b.Sources.Of(table)).Column(name)
	published, exists := sqltype.Find(b.Published.Columns[table.Enriched()], name)
	return exists && published.Type.Kind() == mark.Type.Kind()
}
