package planner

import (
	"cmp"
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/plan"
)

// treatment is what a run does with an id.
type treatment int

const (
	skipped treatment = iota // the user turned its stage off
	kept                     // it has no new rows
	patched                  // the groups that new rows touch are found again
	rebuilt                  // all groups are
)

// idPlan plans one id. Its exported fields are what the id's templates see: mostly relations, "" until they are built.
type idPlan struct {
	*config.ID
	p         *planner
	treatment treatment
	ready     []string // the task after which the groups found in this run can be read
	// copies writes the whole graph and lookup anew, where they can't be patched in place.
	// It is slow, so only what reads them waits for it.
	copies      plan.Task
	copiesTaken bool

	Now, State         string
	Classic, Elects    bool
	Words              []word
	Follower, Leader   keyexpr.Stored
	Blocked            string
	NewLinks, Links    string // read in this run; and with those carried over from earlier graphs
	Touched            string // the previous graph's rows that are found again
	KeyValues, Bridges string
	FirstLoop, Roots   string
	Graph, Lookup      string // of the groups found in this run
	Groups             string
	PreviousGroups     string // the touched groups as they were
	WholeGraph         string
	EarlyGraph         string // the whole graph, without waiting for its copy
	WholeLookup        string
	Changes, Histogram string
}

func (p *planner) planID(id *config.ID, first []string) []plan.Task {
	d := &idPlan{
		ID: id, p: p, treatment: p.treatment(id), Now: p.now, State: p.Schema.Table(layout.StateTable),
		Classic: p.Classic, Elects: id.Persistent || len(id.Parents) > 0, Words: words(id.AllTables),
		Follower:    keyexpr.Renumbered("follower_ns", "follower_id", id, id),
		Leader:      keyexpr.Renumbered("leader_ns", "leader_id", id, id),
		WholeGraph:  p.Schema.Table(id.Output(config.Graph)),
		WholeLookup: p.Schema.Table(id.Output(config.Lookup)),
	}
	p.ids[id] = d
	if id.Blocks() && d.treatment <= kept {
		d.Blocked = keyexpr.Blocked(p.sql, id, p.Schema.Table(id.Output(config.BlockedKeys)))
	}
	switch d.treatment {
	case skipped:
		return nil
	case kept:
		return []plan.Task{d.resultStats(first)}
	}
	extract := d.extract(first)
	tasks := []plan.Task{extract}
	if !p.Incremental {
		tasks = append(tasks, d.sourceStats(extract.Name))
	}
	loop := d.loop(extract.Name)
	canonicalize := d.canonicalize(loop.Name)
	d.ready = []string{canonicalize.Name}
	return append(tasks, loop, canonicalize, d.resultStats(d.ready))
}

// wholeReady names the task after which WholeGraph and WholeLookup can be read.
func (d *idPlan) wholeReady() []string {
	if len(d.copies.Steps) == 0 {
		return d.ready
	}
	return []string{d.copies.Name}
}

// takeCopies puts the copies into the first stage that asks for them.
func (d *idPlan) takeCopies() plan.Task {
	if d.copiesTaken {
		return plan.Task{}
	}
	d.copiesTaken = true
	return d.copies
}

func (p *planner) treatment(id *config.ID) treatment {
	if p.Skip.Has(id) {
		return skipped
	}
	if !p.Incremental {
		return rebuilt
	}
	unchanged := !p.KeepDebugTables &&
		!slices.ContainsFunc(id.AllTables, func(table *config.Table) bool { return p.extent(table) != noRows })
	switch {
	case unchanged:
		return kept
	// New rows can split these groups, and a patch can only merge.
	case id.DoNotMerge || id.Blocks() || len(id.Parents) > 0:
		return rebuilt
	}
	return patched
}

func (d *idPlan) task(name string, after ...string) plan.Task {
	return plan.Task{Name: d.Name + "." + name, After: after}
}

// work builds one of the id's scratch tables from the template of that name.
func (d *idPlan) work(task *plan.Task, template string) string {
	return d.p.work(task, d.Name+"_"+template, d.render(template))
}

func (d *idPlan) render(template string) string { return d.p.sql.Render("plan/"+template, d) }

// owners is a query for key values with their ids: of all groups, or only of those found in this run.
func (d *idPlan) owners(whole bool, only []int) string {
	graph, lookup := d.Graph, d.Lookup
	if whole {
		graph, lookup = d.WholeGraph, d.WholeLookup
	}
	if !d.DoNotMerge {
		graph = ""
	}
	owners := keyexpr.Owners{KeyValue: keyexpr.Renumbered("id_key_type", "id", d.ID, d.ID), Lookup: lookup, Graph: graph, Only: only}
	if d.treatment == skipped {
		owners = keyexpr.PublishedOwners(d.p.Target, d.ID, lookup, graph, d.p.Schema.Table(d.Output(config.KeyList)))
	}
	return d.p.sql.Render("plan/owners", owners)
}

// Questions are the queries that tell a runner about an id that it has built. One that doesn't apply is empty.
type Questions struct {
	// Sizes gives rows of (fact, number, amount): see "ask sizes".
	Sizes string
	// Largest gives the id, leader's key number, leader's text and size of the largest groups.
	Largest string
	// Hub gives the key number, text and links of the value that this run's rows link to most others in a leader's group.
	Hub func(leaderKey int, leader string) string
	// PreviousIDs counts the published ids, and MostChanged gives the ids with most changes, with their counts.
	PreviousIDs, MostChanged string
}

func (d *idPlan) questions() Questions {
	asked := *d
	asked.WholeGraph = cmp.Or(d.EarlyGraph, d.WholeGraph)
	if d.DoNotMerge && d.treatment == kept {
		asked.KeyValues = d.p.subquery(d.owners(true, nil))
	}
	sql := d.p.sql
	questions := Questions{Sizes: sql.Render("ask sizes", asked), Largest: sql.Render("ask largest", asked)}
	if d.NewLinks != "" {
		questions.Hub = func(leaderKey int, leader string) string {
			return sql.Render("ask hub", struct {
				*idPlan
				LeaderKey  int
				LeaderText string
			}{d, leaderKey, leader})
		}
	}
	if d.Changes != "" {
		questions.PreviousIDs = sql.Render("ask previous ids", d.p.Schema.Table(d.Output(config.Lookup)))
		questions.MostChanged = sql.Render("ask most changed", d)
	}
	return questions
}
