package stage

import (
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
)

// Links is what an id's groups are found from. A link has follower, leader, first_seen_at, last_seen_at and the bit sets.
type Links struct {
	ID      *config.ID
	Blocked keyexpr.Blocked
	// Read are the links of the rows that this run reads, and of the parents' graphs.
	Read query.Relation
	// Patches says that only the Touched groups are found again.
	Patches bool
	Touched Touched
	// AreSettled says that every touched group comes whole from the published graph, and so needs few loops.
	AreSettled bool
	// All is Read, and any links that are taken from the published graph.
	All query.Relation
}

func (b *Builder) idTask(id *config.ID, name string) task {
	return b.task(id.Name+"."+name, b.ifSourcesChanged())
}

const extractTask = "extract_and_merge"

// AllLinks reads an id's links from all rows of its tables, and from its parents' graphs.
func AllLinks(b *Builder, id *config.ID, parents []IDs) Links {
	t := b.idTask(id, extractTask)
	rows := each(id.Tables, func(table *config.Table) Rows { return AllRows(b, table) })
	links := Links{ID: id}
	if id.Blocks() {
		links.Blocked = block(t, id, rows)
	}
	selects := each(rows, func(rows Rows) string { return linksOfRows(b, id, rows, links.Blocked) })
	for _, parent := range parents {
		selects = append(selects, linksOfParent(b, id, parent))
	}
	links.Read = t.scratch(id.Name+"_links", "full extraction", t.union(id.Name+"_links", selects))
	links.All = links.Read
	return links
}

func linksOfRows(b *Builder, id *config.ID, rows Rows, blocked keyexpr.Blocked) string {
	keyed := keyValuesOf(b, id, rows, blocked)
	return b.sql.Render("links/links", struct {
		Alias, Leader string
		Number        int
		Values        query.Relation
		All           string
		IsSingle      bool
		Bits          []bitSet
	}{rows.Table.Alias, keyed.leader(b), rows.Table.Number, keyed.From, keyed.asArray(b, anyColumn), keyed.hasOneValue(), bitSets(id)})
}

func followerOf(graphID, id *config.ID) keyexpr.Stored {
	return keyexpr.Renumbered("follower_ns", "follower_id", graphID, id)
}

func leaderOf(graphID, id *config.ID) keyexpr.Stored {
	return keyexpr.Renumbered("leader_ns", "leader_id", graphID, id)
}

func linksOfParent(b *Builder, id *config.ID, parent IDs) string {
	return linksOfGraph(b, id, parent.ID, parent.Whole.Graph, "The graph of the parent "+parent.ID.Name+".")
}

// linksOfGraph reads the graph of graphID as links of id.
func linksOfGraph(b *Builder, id, graphID *config.ID, graph query.Relation, comment string) string {
	return b.sql.Render("links/graph_links", struct {
		Comment          string
		Graph            query.Relation
		Follower, Leader keyexpr.Stored
		Bits             []bitSet
	}{comment, graph, followerOf(graphID, id), leaderOf(graphID, id), bitSets(id)})
}
