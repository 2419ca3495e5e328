package stage

import (
	"slices"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// absenceLimit is how many seconds an id waits for its keeper to return.
const absenceLimit = 30 * 24 * 60 * 60

// stableData is the data of the templates in stable/.
type stableData struct {
	// Issued is the published _ids table, and Earlier the last run's key_value, group_id and written_at.
	Issued, Earlier query.Relation
	// Held has each key_value of this run with its leader, and Best each leader with its group's best key_value.
	Held, Best query.Relation

	Known, Kept, Chosen, Groups query.Relation

	Keys         []keyWithSteps
	HasSteps     bool
	Leader       keyexpr.Stored
	Shape        []string
	AbsenceLimit int
	Clock        plan.Parameter
}

// keepIDs gives each group one of the ids whose keeper it holds, or a new one, and records every id in the _ids table.
// It returns the groups with those ids, and the last run's id of each key value.
func keepIDs(b *Builder, graph Graph, groups query.Relation) (withIDs, earlier query.Relation) {
	id, t := graph.Links.ID, b.idTask(graph.Links.ID, canonicalizeTask)
	data := stableData{
		Groups: groups, Keys: keysWithSteps(b, id, "keeper"), Leader: leaderOf(id, id), Shape: shapeColumns(id), AbsenceLimit: absenceLimit, Clock: clock,
		HasSteps: slices.ContainsFunc(id.Keys, func(key *config.Key) bool { return len(key.Normalize) > 0 }),
	}
	data.Issued, data.Earlier = issuedIDs(t, id), earlierValues(t, id)
	data.Held = b.define("held", "", "held values", struct {
		Graph            query.Relation
		Follower, Leader keyexpr.Stored
		HasClaims        bool
	}{graph.Rows, followerOf(id, id), data.Leader, id.DoNotMerge})
	if id.Persistent {
		data.Best = b.define("best", "", "best values", data.Held)
	}
	data.Known = t.scratch(id.Name+"_known_ids", "Every id that was issued, with the leader of the group that holds its keeper as it is.", b.sql.Render("stable/known_ids", data))
	data.Kept = t.scratch(id.Name+"_kept_ids", "The same, once keepers that are not in the graph are replaced, or noted as absent.", b.sql.Render("stable/kept_ids", data))
	data.Chosen = b.define("chosen", "A group takes a live id first, then that of the best key, the earliest, and the smallest.", "chosen ids",
		b.define("by_key", "", "first id of each key", data.Kept))
	data.Groups = t.scratch(id.Name+"_stable_groups", "Each group with its stable id.", b.sql.Render("stable/groups", data))
	ids := t.rebuild(plan.Output{Name: id.Output(config.IssuedIDs)}, "Every id that was ever issued, with the one that it stands for now.", b.sql.Render("stable/ids", data))
	t.assert("No two groups may have one id.", b.sql.Render("ids given twice", struct {
		ID          string
		Groups, IDs query.Relation
	}{id.Name, data.Groups, ids}))
	return data.Groups, data.Earlier
}

func issuedIDs(t task, id *config.ID) query.Relation {
	name, none := id.Output(config.IssuedIDs), t.sql.Render("no issued ids", nil)
	t = t.under(plan.If(plan.Fact{Kind: plan.HasIssuedIDs, ID: id.Name}))
	issued := t.scratch(id.Name+"_issued_ids", "The ids that earlier runs issued.", t.sql.Render("all", t.published(name)))
	t.lastStep().StandIn, t.lastStep().Needs = plan.SQL(none), []plan.EmptyOutput{{Name: name, Select: none}}
	return issued
}

func earlierValues(t task, id *config.ID) query.Relation {
	t = t.under(plan.If(plan.Fact{Kind: plan.WasPublished, ID: id.Name}))
	earlier := t.scratch(id.Name+"_earlier_values", "Each key value of the last run, with its id.",
		t.sql.Render("earlier values", struct{ Owners, KeyList query.Relation }{publishedOwners(t.Builder, id, "earlier"), t.published(id.Output(config.KeyList))}))
	step := t.lastStep()
	step.StandIn = plan.SQL(t.sql.Render("no earlier values", nil))
	for _, output := range []config.Output{config.Graph, config.Lookup, config.KeyList} {
		step.Needs = append(step.Needs, plan.EmptyOutput{Name: id.Output(output), Select: t.sql.Render("empty "+string(output), nil)})
	}
	return earlier
}
