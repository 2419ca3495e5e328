// Package planner is the one place where a plan is made: it puts the stages of a run in order.
// It is pure. The same input gives the same plan, whether that is then run or printed.
package planner

import (
	"fmt"
	"slices"
	"time"

	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/publish"
	"github.com/idunify/idunify/internal/source"
	"github.com/idunify/idunify/internal/sqltype"
	"github.com/idunify/idunify/internal/stage"
)

// DefaultBuckets stays below the 100 open writers of a small Trino node.
const DefaultBuckets = 64

// Input is everything that a plan depends on. It holds nothing of the rows, and of earlier runs only EarlierMasters.
type Input struct {
	Config *config.Unification
	Target dialect.Target
	Schema layout.Schema
	// Sources is nil if the column types are not known.
	Sources     source.Tables
	Incremental bool
	// ReadsCopies makes the plan read the tables that a script left behind the views, in place of the outputs.
	ReadsCopies bool
	// EarlierMasters holds the published columns of each master that is to have changed_at. If it is nil, the plan asserts that they are the config's.
	EarlierMasters map[string][]sqltype.Column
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
}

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
	fresh   map[*config.Table]stage.Rows
}

// New plans a run.
func New(input Input) *plan.Plan {
	if input.Publish == publish.Views {
		input.Target.Can.PatchInPlace = false
	}
	p := &planner{Input: input, ids: map[*config.ID]stage.IDs{}, fresh: map[*config.Table]stage.Rows{}}
	p.builder = stage.NewBuilder(stage.Settings{
		Config: input.Config, Target: input.Target, Schema: input.Schema, Sources: input.Sources,
		ReadsCopies: input.ReadsCopies, Incremental: input.Incremental, AppendOnly: input.AppendOnly, Classic: input.Classic, KeepDebugTables: input.KeepDebugTables,
	})
	stage.LongLists(p.builder)
	stage.Marks(p.builder)
	for _, id := range config.ParentsFirst(p.Config.IDs...) {
		p.ids[id] = p.unify(id)
	}
	inputs := stage.MasterInputs{IDs: p.ids, Enriched: map[*config.Table]stage.Enriched{}, ArePublished: p.Skip.Enrichments, Earlier: p.EarlierMasters}
	for _, table := range p.Config.Tables {
		inputs.Enriched[table] = p.enrich(table)
	}
	p.survey()
	for _, master := range p.Config.Masters {
		if !p.Skip.MasterTables {
			stage.Master(p.builder, master, inputs)
		}
	}
	return &p.builder.Plan
}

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
	if id.Lends() {
		ids.Blocked = stage.Lend(b, ids)
	}
	ids.Changes = stage.Changes(b, ids)
	stage.Review(b, groups, ids, stage.ResultStats(b, ids))
	if ids.Extent == stage.AllGroups {
		stage.Legends(b, id)
	}
	return ids
}

func (p *planner) links(id *config.ID) stage.Links {
	newRowsCanSplitGroups := id.DoNotMerge || id.Blocks() || len(id.Parents) > 0 || id.Pins != nil
	if !p.Incremental || newRowsCanSplitGroups || id.Stable {
		return stage.AllLinks(p.builder, id, p.idsOf(id.Parents))
	}
	var fresh []stage.Rows
	for _, table := range id.Tables {
		fresh = append(fresh, p.freshRows(table))
	}
	return stage.FreshLinks(p.builder, id, fresh)
}

func (p *planner) enrich(table *config.Table) stage.Enriched {
	switch ids := p.idsOf(table.IDs); {
	case p.Skip.Enrichments:
		return stage.PublishedEnriched(p.builder, table)
	case p.Incremental && stage.CanExtend(p.builder, table, ids):
		return stage.Extend(p.builder, p.freshRows(table), ids)
	default:
		return stage.EnrichAll(p.builder, table, ids)
	}
}

func (p *planner) survey() {
	var read []stage.Rows
	for _, table := range p.Config.Tables {
		switch fresh, isRead := p.fresh[table]; {
		case isRead:
			read = append(read, fresh)
		case !p.Incremental || stage.HasPaths(table):
			read = append(read, stage.AllRows(p.builder, table))
		}
	}
	stage.Survey(p.builder, read)
}

// freshRows plans a table's fresh rows when they are first needed.
func (p *planner) freshRows(table *config.Table) stage.Rows {
	if _, planned := p.fresh[table]; !planned {
		p.fresh[table] = stage.FreshRows(p.builder, table)
	}
	return p.fresh[table]
}

func (p *planner) idsOf(ids []*config.ID) []stage.IDs {
	var planned []stage.IDs
	for _, id := range ids {
		planned = append(planned, p.ids[id])
	}
	return planned
}

// NeverIncremental says why every run of the config is full, or returns "".
func NeverIncremental(u *config.Unification) string {
	for _, table := range u.Tables {
		if len(table.IncrementalColumns) > 0 && !table.Marked() {
			return fmt.Sprintf("the incremental_columns of table %s are not its time column alone", table.Alias)
		}
	}
	if !slices.ContainsFunc(u.Tables, (*config.Table).Marked) {
		return "no table has incremental_columns"
	}
	return ""
}
