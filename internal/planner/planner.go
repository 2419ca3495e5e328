// Package planner is the one place where a plan is made: it puts the stages of a run in order.
// It is pure. The same input gives the same plan, whether that is then run or printed.
package planner

import (
	"fmt"
	"slices"
	"time"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/forgotten"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/stage"
)

// DefaultBuckets stays below the 100 open writers of a small Trino node.
const DefaultBuckets = 64

// Input is everything that a plan depends on. It holds nothing of the rows, and of earlier runs only who is forgotten and what is Published.
type Input struct {
	Config *config.Unification
	Target dialect.Target
	Schema layout.Schema
	// Sources is nil if the column types are not known.
	Sources     source.Tables
	Incremental bool
	// ReadsCopies makes the plan read the tables that a script left behind the views, in place of the outputs.
	ReadsCopies bool
	// Forgotten is the record of erased people, and Revision how this run changes it.
	Forgotten forgotten.Record
	Revision  forgotten.Revision
	// Published is what a run has seen of the output schema. Without it, the plan asserts what it assumes.
	Published *stage.Published
	Options
}

// Options are the user's choices.
type Options struct {
	Buckets         int
	Classic         bool
	KeepDebugTables bool
	AppendOnly      bool
	Skip            config.Stages
	// Loops is how many passes a script makes for each id, by name. One that is not in it gets the config's.
	Loops    map[string]int
	Location string
	Publish  publish.Form
	// KeepSnapshots is how long a table's old versions stay.
	KeepSnapshots time.Duration
	stage.Guards
	// ForgottenFrom is the schema whose record of erased people a first run takes over, or NoRecord.
	ForgottenFrom string
}

// NoRecord is the ForgottenFrom that takes over nothing.
const NoRecord = "none"

// SameLoops gives every id the same number of passes, or with 0 the config's.
func SameLoops(u *config.Unification, passes int) map[string]int {
	loops := map[string]int{}
	for _, id := range u.IDs {
		loops[id.Name] = passes
	}
	return loops
}

type planner struct {
	Input
	builder *stage.Builder
	ids     map[*config.ID]stage.IDs
}

// unifyAll plans all that comes before the enriched tables.
func unifyAll(input Input, isSearch bool) *planner {
	if input.Publish == publish.Views {
		input.Target.Can.PatchInPlace, input.Target.Can.PatchByMerge = false, false
	}
	if erasure := input.Revision.Erasure; erasure != nil {
		input.Forgotten = input.Forgotten.With(erasure.Classes)
	}
	p := &planner{Input: input, ids: map[*config.ID]stage.IDs{}}
	p.builder = stage.NewBuilder(stage.Settings{
		Config: input.Config, Target: input.Target, Schema: input.Schema, Sources: input.Sources, Published: input.Published, ReadsCopies: input.ReadsCopies,
		Incremental: input.Incremental, AppendOnly: input.AppendOnly, Classic: input.Classic, KeepDebugTables: input.KeepDebugTables, Skip: input.Skip,
		Guards: input.Guards, Forgotten: input.Forgotten, Revision: input.Revision, IsSearch: isSearch,
	})
	stage.LongLists(p.builder)
	stage.RecordOfForgotten(p.builder)
	stage.ReadSources(p.builder)
	for _, id := range config.ParentsFirst(p.Config.IDs...) {
		p.ids[id] = p.unify(id)
	}
	return p
}

// Search plans as much of a run as it takes to check the guards, and to find some people in its groups. It publishes nothing.
func Search(input Input, search stage.Search) (*plan.Plan, stage.People) {
	p := unifyAll(input, true)
	stage.GuardSources(p.builder, nil)
	people := stage.FindPeople(p.builder, search, p.ids[search.ID])
	return &p.builder.Plan, people
}

// New plans a run.
func New(input Input) *plan.Plan {
	p := unifyAll(input, false)
	inputs := stage.MasterInputs{IDs: p.ids, Enriched: map[*config.Table]stage.Enriched{}, ArePublished: p.Skip.Enrichments}
	for _, table := range p.Config.Tables {
		inputs.Enriched[table] = p.enrich(table)
	}
	stage.GuardSources(p.builder, inputs.Enriched)
	stage.Survey(p.builder)
	for _, master := range p.Config.Masters {
		if !p.Skip.MasterTables {
			stage.Master(p.builder, master, inputs)
		}
	}
	if p.Skip.Enrichments {
		inputs.Enriched = nil
	}
	stage.CountRows(p.builder, inputs.Enriched)
	stage.CountLaterRows(p.builder)
	return &p.builder.Plan
}

// isBuiltOn reports whether an incremental run may follow this one.
func (p *planner) isBuiltOn() bool { return NeverIncremental(p.Config, nil) == "" }

// unify takes an id from its links to its values.
func (p *planner) unify(id *config.ID) stage.IDs {
	b := p.builder
	if p.Skip.Has(id) {
		return stage.PublishedIDs(b, id)
	}
	start := stage.StartOfLoops(b, p.links(id))
	if !p.Incremental {
		stage.SourceStats(b, start)
	}
	groups := stage.FindGroups(b, start, p.Loops[id.Name])
	if id.Pins != nil {
		groups.Pinned = stage.ApplyPins(b, groups, p.Loops[id.Name])
	}
	ids := stage.AssignIDs(b, stage.ElectLeaders(b, groups))
	ids.Pins = groups.Pinned.Pins
	var deltas []stage.Delta
	if ids.Extent == stage.TouchedGroups && !p.AppendOnly {
		deltas = p.deltasOf(id.Tables)
	}
	if id.Lends() {
		ids.Blocked = stage.Lend(b, ids, deltas)
	}
	ids.Changes = stage.Changes(b, ids)
	if deltas != nil && !b.IsSearch {
		ids.Moved = stage.Moved(b, ids, deltas)
	}
	if id.HasTies() && p.isBuiltOn() && !b.IsSearch {
		stage.Ties(b, groups, ids)
	}
	if p.Revision.Erasure != nil {
		stage.Scrub(b, ids)
	}
	stage.Review(b, groups, ids, stage.ResultStats(b, ids))
	if ids.Extent == stage.AllGroups {
		stage.Legends(b, id)
	}
	return ids
}

func (p *planner) links(id *config.ID) stage.Links {
	b, parents := p.builder, p.idsOf(id.Parents)
	isPlain := !id.HasTies() && !id.Blocks() && !id.Stable && parents == nil
	switch {
	case !p.Incremental, p.KeepDebugTables:
	case p.AppendOnly && isPlain:
		return stage.FreshLinks(b, id, p.deltasOf(id.Tables))
	case p.AppendOnly: // enriched rows may have stale ids, so a group's rows can't be found
	case slices.ContainsFunc(parents, func(parent stage.IDs) bool { return parent.Extent != stage.TouchedGroups }):
	case !slices.ContainsFunc(id.Tables, func(table *config.Table) bool { return !stage.CanTellChanges(b, table) }):
		return stage.TouchedLinks(b, id, p.deltasOf(id.Tables), parents)
	}
	return stage.AllLinks(b, id, parents)
}

func (p *planner) enrich(table *config.Table) stage.Enriched {
	switch ids := p.idsOf(table.IDs); {
	case p.Skip.Enrichments:
		return stage.PublishedEnriched(p.builder, table)
	case p.Incremental && stage.CanSwapEdited(p.builder, table, ids):
		return stage.SwapEdited(p.builder, stage.DeltaOf(p.builder, table), ids[0])
	case !p.Incremental || !stage.CanExtend(p.builder, table, ids):
		return stage.EnrichAll(p.builder, table, ids)
	case p.AppendOnly:
		return stage.Append(p.builder, stage.DeltaOf(p.builder, table), ids)
	default:
		return stage.Extend(p.builder, stage.DeltaOf(p.builder, table), ids)
	}
}

func (p *planner) deltasOf(tables []*config.Table) []stage.Delta {
	deltas := []stage.Delta{}
	for _, table := range tables {
		deltas = append(deltas, stage.DeltaOf(p.builder, table))
	}
	return deltas
}

func (p *planner) idsOf(ids []*config.ID) []stage.IDs {
	var planned []stage.IDs
	for _, id := range ids {
		planned = append(planned, p.ids[id])
	}
	return planned
}

// NeverIncremental says why every run of the config is full, or returns "". The sources may be unknown.
func NeverIncremental(u *config.Unification, sources source.Tables) string {
	for _, table := range u.Tables {
		if len(table.IncrementalColumns) > 1 {
			return fmt.Sprintf("table %s has several incremental_columns", table.Alias)
		}
		if !table.Marked() {
			continue
		}
		column, _ := sources.Of(table).Column(table.IncrementalColumns[0].Name)
		if !column.Type.IsTime() && !slices.Contains([]sqltype.Kind{sqltype.Integer, sqltype.Text, sqltype.Unknown}, column.Type.Kind()) {
			return fmt.Sprintf("the incremental column of table %s is %s, and no integer, date or timestamp", table.Alias, column.Type.Lower())
		}
	}
	if !slices.ContainsFunc(u.Tables, (*config.Table).Marked) {
		return "no table has incremental_columns"
	}
	return ""
}
