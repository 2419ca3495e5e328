package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// Start is what an id's loops start from.
type Start struct {
	Links Links
	// KeyValues has a row for each key value: follower, anchor, may_bridge, the seen times and the bit sets.
	KeyValues query.Relation
	// Bridges links the leaders that share a follower. In an incremental run it is built only if the loops need it.
	Bridges   query.Relation
	firstPass plan.Table
}

// elects reports whether a group's leader may be another than its value of smallest rank, or a link's leader rank below its follower.
func elects(id *config.ID) bool { return id.Persistent || len(id.Parents) > 0 }

// StartOfLoops sums up the links by key value, and narrows them to those that the loops need.
func StartOfLoops(b *Builder, links Links) Start {
	id, t := links.ID, b.idTask(links.ID, extractTask)
	start := Start{Links: links, firstPass: plan.Table{Label: b.label(id.Name + "_loop"), Loop: id.Name}}
	start.KeyValues = t.scratch(id.Name+"_key_values", "One row for each key value. Its anchor is its smallest leader.",
		b.sql.Render("groups/key_values", struct {
			Links               query.Relation
			Bits                []bitSet
			LeadersMayRankLower bool
		}{links.All, bitSets(id), elects(id)}))

	const bridgesPurpose = "Bridges: only leaders that share a follower need the loops. Each is linked to that follower's anchor."
	data := struct {
		Links, KeyValues query.Relation
		Bits             []bitSet
		Classic          bool
	}{links.All, start.KeyValues, bitSets(id), b.Classic}
	firstPass := func(purpose, template string) query.Relation {
		return t.add(plan.Step{Kind: plan.Scratch, Purpose: purpose, SQL: b.complete(b.sql.Render(template, data)), Table: start.firstPass})
	}
	switch {
	case id.DoNotMerge:
		firstPass("The loops see only links among values that no value of the do_not_merge_key has claimed.", "unclaimed links")
	case b.Classic:
		firstPass("Every link, once.", "distinct links")
	default:
		start.Bridges = firstPass(bridgesPurpose, "groups/bridges")
		return start
	}
	if !b.Incremental {
		start.Bridges = t.scratch(id.Name+"_bridges", bridgesPurpose, b.sql.Render("groups/bridges", data))
	}
	return start
}

// Groups is what the loops found.
type Groups struct {
	Start
	// Roots links values, as followers, to the smallest value that they are joined to, as leader.
	Roots query.Relation
	// Pinned is set once pins are applied.
	Pinned Pinned
}

// FindGroups loops until no value has two leaders. A script makes the given number of passes, or with 0 the config's.
func FindGroups(b *Builder, start Start, passes int) Groups {
	id, latest := start.Links.ID, start.firstPass.At(plan.LatestPass)
	t := b.idTask(id, "unify_loop")
	repeats := plannedRepeats(id, start.Links, passes)
	algorithm, purpose := "loop_fast", "A large-star and a small-star step. A link's leader is always smaller than its follower."
	if b.Classic {
		algorithm, purpose = "loop_classic", "Each leader is linked to itself, then replaced by the smallest leader that shares a follower with it."
	}
	repeats.Body = []plan.Step{{
		Kind: plan.Scratch, Purpose: purpose, Table: latest, SQL: b.complete(b.sql.Render("groups/"+algorithm, latest.At(plan.PreviousPass))),
	}}
	if b.KeepDebugTables {
		repeats.Body = append(repeats.Body, debugTables(b, start))
	}
	roots := t.add(plan.Step{Kind: plan.Loop, Table: latest, Repeats: repeats, SQL: b.complete(b.sql.Render("unsettled of "+algorithm, latest))})
	return Groups{Start: start, Roots: roots}
}

func plannedRepeats(id *config.ID, links Links, passes int) *plan.Repeats {
	repeats := &plan.Repeats{ID: id.Name, Loop: id.Name, Subject: "the graph of " + id.Name, Planned: id.Iterations, Setting: "merge_iterations"}
	if links.AreSettled || links.Patches && id.IncrementalIterations > id.Iterations {
		repeats.Planned, repeats.Setting = id.IncrementalIterations, "incremental_merge_iterations"
	}
	if passes > 0 {
		repeats.Planned = passes
	}
	return repeats
}

// debugTables publishes the links before the first loop, and returns the step that does so after each loop.
func debugTables(b *Builder, start Start) plan.Step {
	id := start.Links.ID
	output := plan.Output{Name: id.LoopTablePrefix(), BucketColumn: "follower_id"}
	table := plan.Table{Label: b.label("new_" + output.Name), Staged: true, Loop: id.Name}
	step := func(purpose string, pass plan.Pass, members query.Relation) plan.Step {
		return plan.Step{Kind: plan.Replace, Purpose: purpose, Output: output, Table: table.At(pass), SQL: b.complete(graphRows(b, start.Links, members))}
	}
	membersOf := func(links query.Relation) query.Relation {
		pairs := b.define("pairs", "", "distinct links", struct{ Links query.Relation }{links})
		return membersOfPairs(b, start.KeyValues, pairs)
	}
	b.idTask(id, "debug_tables").add(step("The links before the first loop.", plan.FirstPass, membersOf(start.Links.All)))

	latest := query.Of(start.firstPass.At(plan.LatestPass))
	members := membersOf(latest)
	if !b.Classic {
		members = b.define("members", "", "members led by root", struct{ KeyValues, Roots query.Relation }{start.KeyValues, latest})
	}
	return step("The links after this loop.", plan.LatestPass, members)
}
