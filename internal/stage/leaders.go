package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

const canonicalizeTask = "canonicalize"

// Graph is the rows of an id's graph for the groups that this run found.
type Graph struct {
	Links Links
	Rows  query.Relation
}

// ElectLeaders gives each key value the leader of its group.
func ElectLeaders(b *Builder, groups Groups) Graph {
	const purpose = "Each key value with the leader of its group."
	id, t := groups.Links.ID, b.idTask(groups.Links.ID, canonicalizeTask)
	membersOf := members
	if id.Pins != nil {
		membersOf = movedMembers
	}
	rows := graphRows(b, groups.Links, membersOf(b, groups))
	if groups.Links.Patches {
		return Graph{groups.Links, t.scratch(id.Name+"_graph", purpose, rows)}
	}
	return Graph{groups.Links, t.rebuild(graphOutput(id), purpose, rows)}
}

func graphOutput(id *config.ID) plan.Output {
	return bucketed(id, id.Output(config.Graph))
}

func bucketed(id *config.ID, name string) plan.Output {
	return plan.Output{Name: name, BucketColumn: id.BucketColumn(name)}
}

// members is the key values' rows with a leader, and a row for each group of a claimed value.
func members(b *Builder, groups Groups) query.Relation {
	id := groups.Links.ID
	data := struct {
		KeyValues, Roots query.Relation
		KeysBeforeTime   int
		ByFirstSeen      bool
	}{groups.KeyValues, groups.Roots, id.KeysBeforeTime, id.Persistent}
	switch {
	case id.DoNotMerge:
		return membersOfPairs(b, groups.KeyValues, memberships(b, groups))
	case elects(id):
		return b.define("members", "The values that share a root are a group, which elects its leader.", "members with elected leader", data)
	}
	return b.define("members", "A value's leader is its anchor, or the value that the loops joined that to.", "members led by root", data)
}

func membersOfPairs(b *Builder, keyValues, pairs query.Relation) query.Relation {
	return b.define("members", "", "members of pairs", struct{ KeyValues, Pairs query.Relation }{keyValues, pairs})
}

// memberships pairs each value with its leaders under a do_not_merge_key.
func memberships(b *Builder, groups Groups) query.Relation {
	data := struct{ Links, KeyValues, Roots, BothWays, Contacts, Unclaimed query.Relation }{
		Links: groups.Links.All, KeyValues: groups.KeyValues, Roots: groups.Roots,
	}
	data.BothWays = b.define("other_links", "The links that no value of the do_not_merge_key leads, both ways. Its values start with 01.", "links both ways", data)
	data.Contacts = b.define("contacts", "Each value's smallest owner among the claimed values that it is linked to.", "contacts", data)
	data.Unclaimed = b.define("unclaimed", "", "unclaimed", data)
	return b.define("memberships", "", "memberships", data)
}

// graphRows gives members the columns of the graph.
func graphRows(b *Builder, links Links, members query.Relation) string {
	return b.sql.Render("groups/graph", struct {
		Members, Previous, Seeds query.Relation
		KeepsProcessedAt         bool
		Follower, Leader         keyexpr.Stored
		Bits                     []bitSet
		Clock                    plan.Parameter
	}{members, links.Touched.Previous.Graph, links.Touched.Seeds, links.Patches, followerOf(links.ID, links.ID), leaderOf(links.ID, links.ID), bitSets(links.ID), clock})
}
