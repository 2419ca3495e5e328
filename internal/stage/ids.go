package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
)

// Extent is how many of an id's groups a run finds.
type Extent int

// The extents.
const (
	NoGroups      Extent = iota // the user turned the id's stage off, so its published tables are used
	TouchedGroups               // those that fresh rows touch
	AllGroups
)

// Mapping is an id's graph and lookup, for some or all of its groups.
type Mapping struct{ Graph, Lookup query.Relation }

// IDs is an id's values, as the later stages read them.
type IDs struct {
	ID      *config.ID
	Extent  Extent
	Blocked keyexpr.Blocked
	// Found is of the groups that this run found, and Whole of all groups as they will be published.
	Found, Whole Mapping
	// Groups has a row for each found group: group_id, the leader, the seen times and the shape.
	Groups query.Relation
	// PreviousGroups is the same for the touched groups as they were, under TouchedGroups.
	PreviousGroups query.Relation
	// Earlier has the last run's key_value and group_id, for a stable id.
	Earlier query.Relation
	// Changes is this run's rows of the _changes table, once the stage of that name has run.
	Changes query.Relation
}

// PublishedIDs is an id as the last run left it.
func PublishedIDs(b *Builder, id *config.ID) IDs {
	whole := Mapping{b.published(id.Output(config.Graph)), b.published(id.Output(config.Lookup))}
	return IDs{
		ID: id, Extent: NoGroups, Found: whole, Whole: whole,
		Blocked: keyexpr.Blocked{Applies: id.Blocks(), Table: b.published(id.Output(config.BlockedKeys))},
	}
}

// AssignIDs gives each group its id, and each key value its row of the lookup.
func AssignIDs(b *Builder, graph Graph) IDs {
	const (
		groupsPurpose = "One row for each group, with its id: the hash of its leader, mixed with the mask of the leader's key."
		lookupPurpose = "Each key value with its group's id."
	)
	id, t := graph.Links.ID, b.idTask(graph.Links.ID, canonicalizeTask)
	ids := IDs{ID: id, Extent: AllGroups, Blocked: graph.Links.Blocked, Found: Mapping{Graph: graph.Rows}}
	ids.Groups = t.scratch(id.Name+"_groups", groupsPurpose, groupRows(b, id, graph.Rows))
	if id.Stable {
		ids.Groups, ids.Earlier = keepIDs(b, graph, ids.Groups)
	}
	lookup := b.sql.Render("ids/lookup", struct {
		Graph, Groups query.Relation
		IDColumn      string
		Clock         plan.Parameter
	}{graph.Rows, ids.Groups, id.Kind(), clock})
	if !graph.Links.Patches {
		if b.Incremental && !id.Stable {
			t.lastStep().StandIn = plan.SQL(idsOfLookup(b, id, b.published(id.Output(config.Lookup))))
		}
		ids.Found.Lookup = t.rebuild(lookupOutput(id), lookupPurpose, lookup)
		ids.Whole = ids.Found
		return ids
	}
	ids.Extent = TouchedGroups
	ids.Found.Lookup = t.scratch(id.Name+"_lookup", lookupPurpose, lookup)
	ids.PreviousGroups = b.idTask(id, "previous_groups").scratch(id.Name+"_previous_groups", "The touched groups as they were.", groupRows(b, id, graph.Links.Touched))
	ids.Whole.Graph = patchOutput(b, graphOutput(id), b.ifSourcesChanged(), swap{
		Stale: ids.PreviousGroups, Fresh: graph.Rows, Columns: []staleColumn{{"leader_id", "leader_id"}, {"leader_ns", "leader_ns"}},
	})
	ids.Whole.Lookup = patchOutput(b, lookupOutput(id), b.ifSourcesChanged(), swap{
		Stale: graph.Links.Touched, Fresh: ids.Found.Lookup, Columns: []staleColumn{{"id", "follower_id"}, {"id_key_type", "follower_ns"}},
	})
	return ids
}

func lookupOutput(id *config.ID) plan.Output {
	return plan.Output{Name: id.Output(config.Lookup), BucketColumn: "id"}
}

func groupRows(b *Builder, id *config.ID, graph query.Relation) string {
	return b.sql.Render("ids/groups", struct {
		Graph query.Relation
		Keys  []numberedKey
		Bits  []bitSet
		Shape []string
	}{graph, numberedKeys(id), bitSets(id), shapeColumns(id)})
}

// idsOfLookup selects each id once, as group_id.
func idsOfLookup(b *Builder, id *config.ID, lookup query.Relation) string {
	return b.sql.Render("ids of lookup", struct {
		IDColumn string
		Lookup   query.Relation
	}{id.Kind(), lookup})
}

// Legends writes what an id's key numbers and table ids stand for.
func Legends(b *Builder, id *config.ID) {
	type legend struct {
		NumberColumn, NameColumn string
		Entries                  []numberedName
		Clock                    plan.Parameter
	}
	t := b.idTask(id, "legends")
	keys := each(numberedKeys(id), func(key numberedKey) numberedName { return numberedName{key.Number, key.Name} })
	t.rebuild(plan.Output{Name: id.Output(config.KeyList)}, "What the key numbers stand for.",
		b.sql.Render("ids/legend", legend{"key_type", "key_name", keys, clock}))
	t.rebuild(plan.Output{Name: id.Output(config.TableList)}, "What the table ids stand for.",
		b.sql.Render("ids/legend", legend{"table_id", "table_name", numberedTables(id), clock}))
}
