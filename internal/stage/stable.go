package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// absenceLimit is how many seconds an id waits for its keeper to return.
const absenceLimit = 30 * 24 * 60 * 60

// stableData is the data of the templates in stable/.
type stableData struct {
	// Patches says that only the touched groups were found.
	Patches bool
	// Issued is the rows of the published _ids table that may change, and All has every id that was issued.
	// Earlier is the last run's key_value and group_id, and unless Patches its written_at.
	Issued, All, Earlier query.Relation
	// Held has each key_value of this run with its leader, and Best each leader with its group's best key_value.
	Held, Best query.Relation

	// Erased, if set, has the group_id of each id that may pass to nobody, since its person is being erased.
	Erased query.Relation

	Known, Kept, Chosen, Groups query.Relation

	Keys         []keyWithSteps
	HasSteps     bool
	Leader       keyexpr.Stored
	Shape        []string
	Salt         string
	AbsenceLimit int
	Clock        plan.Parameter
}

// keepIDs gives each group one of the ids whose keeper it holds, or a new one, and records every id in the _ids table.
// Where only some groups were found, it leaves that table to be patched, and returns how.
func keepIDs(t task, ids IDs) (IDs, swap) {
	id, output := ids.ID, ids.ID.Output(config.IssuedIDs)
	data := stableData{
		Groups: ids.Groups, Keys: keysWithSteps(t.Builder, id, "keeper"), Leader: leaderOf(id, id), Shape: shapeColumns(id), AbsenceLimit: absenceLimit, Clock: clock,
		HasSteps: hasSteps(id), Salt: id.Salt, Patches: ids.Extent == TouchedGroups,
	}
	if data.Patches {
		data.All, data.Earlier = t.published(output), owners(t.Builder, ids, ids.Touched.Previous, nil)
		data.Issued = t.define("issued", "The touched groups' ids, and those whose keeper may return.", "ids within reach", struct{ All, Touched query.Relation }{data.All, ids.Touched.IDs})
	} else {
		data.Issued, data.Earlier = issuedIDs(t, id), earlierValues(t, id)
	}
	ids.Earlier, ids.IssuedBefore, data.Erased = data.Earlier, data.Issued, ownIDs(t.Builder, id)
	data.Held = t.define("held", "", "held values", struct {
		Graph            query.Relation
		Follower, Leader keyexpr.Stored
		HasClaims        bool
	}{ids.Found.Graph, followerOf(id, id), data.Leader, id.DoNotMerge})
	if id.Persistent {
		data.Best = t.define("best", "", "best values", data.Held)
	}
	data.Known = t.scratch(id.Name+"_known_ids", "The ids that were issued, each with the leader of the group that holds its keeper as it is.", t.sql.Render("stable/known_ids", data))
	data.Kept = t.scratch(id.Name+"_kept_ids", "The same, once keepers that are not in the graph are replaced, or noted as absent.", t.sql.Render("stable/kept_ids", data))
	if !data.Patches {
		data.All = data.Kept
	}
	data.Chosen = t.define("chosen", "A group takes a live id first, then that of the best key, the earliest, and the smallest.", "chosen ids",
		t.define("by_key", "", "first id of each key", data.Kept))
	data.Groups = t.scratch(id.Name+"_stable_groups", "Each group with its stable id.", t.sql.Render("stable/groups", data))

	const purpose = "The ids that were ever issued, each with the one that it stands for now."
	if data.Patches || t.Erasure != nil {
		ids.Issued = t.scratch(output, purpose, t.sql.Render("stable/ids", data))
	} else {
		ids.Issued = t.rebuild(plan.Output{Name: output}, purpose, t.sql.Render("stable/ids", data))
	}
	t.assert("No two groups may have one id.", t.sql.Render("ids given twice", struct {
		stableData
		ID  string
		IDs query.Relation
	}{data, id.Name, ids.Issued}))
	ids.Groups, ids.FoundIssued = data.Groups, ids.Issued
	return ids, swap{
		Stale: data.Kept, Fresh: ids.Issued, Keys: []plan.SwapKey{{Published: "id", Stale: "id"}},
		Columns: []string{"id", "current_id", "issued_at", "keeper_key", "keeper", "absent_since", plan.TimeColumn},
	}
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
