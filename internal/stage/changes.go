package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/plan"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/sqltype"
)

var changesColumns = []plan.HistoryColumn{
	{Name: "previous_id", Type: string(sqltype.Varchar)}, {Name: "new_id", Type: string(sqltype.Varchar)}, {Name: "kind", Type: string(sqltype.Varchar)},
}

// comparedIDs is the data of ids/changes. Earlier and Later have key_value and group_id.
type comparedIDs struct {
	Earlier, Later query.Relation
	// Issued is set for a stable id. It has the later _ids rows of at least the earlier ids.
	Issued query.Relation
	Clock  plan.Parameter
}

// Changes compares an id's values with the last run's, and returns the rows that this adds to its _changes table.
func Changes(b *Builder, ids IDs) query.Relation {
	id, t := ids.ID, b.idTask(ids.ID, "changes")
	if !b.Incremental {
		t = t.under(plan.If(plan.Fact{Kind: plan.WasPublished, ID: id.Name}))
	}
	var earlier query.Relation
	switch {
	case id.Stable:
		earlier = ids.Earlier
	case ids.Extent == TouchedGroups:
		earlier = owners(b, ids, ids.Touched.Previous, nil)
	case b.Incremental:
		published := PublishedIDs(b, id)
		published.Extent = AllGroups // the same config made it
		earlier = owners(b, published, published.Whole, nil)
	default:
		earlier = publishedOwners(b, id, "earlier")
	}
	const purpose = "How the last run's ids relate to this run's."
	body := b.sql.Render("ids/changes", comparedIDs{earlier, owners(b, ids, ids.Found, nil), ids.FoundIssued, clock})
	var changes query.Relation
	if b.Erasure != nil || b.IsSearch { // Scrub replaces the table
		changes = t.scratch(id.Name+"_changes", purpose, body)
	} else {
		changes = t.output(plan.Append, plan.Output{Name: id.Output(config.Changes), Columns: changesColumns}, purpose, body)
	}
	t.lastStep().StandIn = plan.SQL(b.sql.Render("no changes", nil))
	return changes
}
