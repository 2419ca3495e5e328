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
	// Patches says that only the groups that Read touches are found again. Touched is then their rows of the published graph.
	Patches bool
	Touched query.Relation
	// All is Read, and the links of Touched.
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
		selects = append(selects, linksOfGraph(b, id, parent.ID, parent.Whole.Graph, "The graph of the parent "+parent.ID.Name+"."))
	}
	links.Read = t.scratch(id.Name+"_links", "full extraction", t.union(id.Name+"_links", selects))
	links.All = links.Read
	return links
}

// FreshLinks reads an id's links from fresh rows, and adds the published groups that they touch.
// That is right only for an id whose groups a new row can't split.
func FreshLinks(b *Builder, id *config.ID, fresh []Rows) Links {
	t := b.idTask(id, extractTask)
	selects := each(fresh, func(rows Rows) string { return linksOfRows(b, id, rows, keyexpr.Blocked{}) })
	links := Links{ID: id, Patches: true}
	links.Read = t.scratch(id.Name+"_links", "incremental extraction and merge to the previous graph", t.union(id.Name+"_links", selects))
	graph := b.published(id.Output(config.Graph))
	if b.KeepDebugTables {
		links.Touched = t.scratch(id.Name+"_touched", "Debug tables are wanted, so all groups count as touched.", b.sql.Render("all", graph))
	} else {
		links.Touched = t.scratch(id.Name+"_touched", "The published groups that the new links touch. The others stay as they are.",
			b.sql.Render("links/touched", struct{ Graph, Links query.Relation }{graph, links.Read}))
	}
	links.All = b.define("all_links", "", "union", []string{
		b.sql.Render("all", links.Read), linksOfGraph(b, id, id, links.Touched, "The touched groups, as links."),
	})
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

// linksOfGraph reads the graph of graphID as links of id.
func linksOfGraph(b *Builder, id, graphID *config.ID, graph query.Relation, comment string) string {
	return b.sql.Render("links/graph_links", struct {
		Comment          string
		Graph            query.Relation
		Follower, Leader keyexpr.Stored
		Bits             []bitSet
	}{comment, graph, followerOf(graphID, id), leaderOf(graphID, id), bitSets(id)})
}
