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
	TouchedGroups               // those that a change can reach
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
	// Touched is set under TouchedGroups, and so is PreviousGroups, with the group_id and the shape of each as it was.
	Touched        Touched
	PreviousGroups query.Relation
	// For a stable id, Earlier has the last run's key_value and group_id. Issued is the _ids table, and FoundIssued the rows of it that this run wrote.
	Earlier, Issued, FoundIssued query.Relation
	// IssuedBefore is the rows of the published _ids table that this run may change.
	IssuedBefore query.Relation
	// Pins is set if the id has pins; see Pinned.
	Pins query.Relation
	// Changes is this run's rows of the _changes table, once the stage of that name has run.
	Changes query.Relation
	// Moved is what the stage of that name returns.
	Moved query.Relation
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
	if graph.Links.Patches {
		ids.Extent, ids.Touched = TouchedGroups, graph.Links.Touched
	}
	ids.Groups = t.scratch(id.Name+"_groups", groupsPurpose, b.sql.Render("ids/groups", groupsOf(id, graph.Rows)))
	var issued swap
	if id.Stable {
		ids, issued = keepIDs(t, ids)
	}
	lookup := b.sql.Render("ids/lookup", struct {
		Graph, Groups query.Relation
		IDColumn      string
		Clock         plan.Parameter
	}{graph.Rows, ids.Groups, id.Kind(), clock})
	if !graph.Links.Patches {
		if b.Incremental && !id.Stable && !b.IsSearch {
			t.lastStep().StandIn = plan.SQL(idsOfLookup(b, id, b.published(id.Output(config.Lookup))))
		}
		ids.Found.Lookup = t.rebuild(lookupOutput(id), lookupPurpose, lookup)
		ids.Whole = ids.Found
		return ids
	}
	ids.Found.Lookup = t.scratch(id.Name+"_lookup", lookupPurpose, lookup)
	return patchIDs(b, ids, issued)
}

// patchIDs swaps the touched groups' rows of the id's tables for those that were found.
func patchIDs(b *Builder, ids IDs, issued swap) IDs {
	id, kind, previous := ids.ID, ids.ID.Kind(), ids.Touched.Previous.Lookup
	ids.PreviousGroups = b.define("previous_groups", "", "shapes of groups", groupsOf(id, b.define("previous_members", "", "lookup as members", lookupRows{Lookup: previous, IDColumn: kind})))
	ids.Whole.Graph = patchOutput(b, graphOutput(id), b.ifSourcesChanged(), swap{
		Stale: ids.Touched.Values, Fresh: ids.Found.Graph, Keys: []plan.SwapKey{{Published: "follower_id", Stale: "id"}, {Published: "follower_ns", Stale: "id_key_type"}},
		Columns: []string{
			"follower_id", "follower_ns", "leader_id", "leader_ns", "follower_first_seen_at", "follower_last_seen_at",
			"follower_source_table_ids", "follower_last_processed_at", plan.TimeColumn,
		},
	})
	ids.Whole.Lookup = patchOutput(b, lookupOutput(id), b.ifSourcesChanged(), swap{
		Stale: ids.Touched.IDs, Fresh: ids.Found.Lookup, Keys: []plan.SwapKey{{Published: kind, Stale: "group_id"}},
		Columns: []string{
			kind, "id", "id_key_type", kind + "_first_seen_at", kind + "_last_seen_at", "id_first_seen_at", "id_last_seen_at",
			"id_source_table_ids", "id_last_processed_at", plan.TimeColumn,
		},
	})
	switch output := id.Output(config.IssuedIDs); {
	case !id.Stable:
	case b.Erasure != nil: // Scrub replaces the table
		ids.Issued = patched(b, output, issued)
	default:
		ids.Issued = patchOutput(b, plan.Output{Name: output}, b.ifSourcesChanged(), issued)
	}
	return ids
}

func lookupOutput(id *config.ID) plan.Output {
	return bucketed(id, id.Output(config.Lookup))
}

// groupsData is the data of the templates that sum a graph up by group.
type groupsData struct {
	Graph query.Relation
	Keys  []numberedKey
	Bits  []bitSet
	Shape []string
	Salt  string
}

func groupsOf(id *config.ID, graph query.Relation) groupsData {
	return groupsData{graph, numberedKeys(id), bitSets(id), shapeColumns(id), id.Salt}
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
