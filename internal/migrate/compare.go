package migrate

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/published"
	"github.com/idunify/idunify/internal/query"
	"github.com/idunify/idunify/internal/stage"
)

// Counts says what became of another result's ids.
type Counts struct {
	Total   int64 `json:"total"`
	Kept    int64 `json:"kept"`
	Renamed int64 `json:"renamed"`
	Merged  int64 `json:"merged"`
	Split   int64 `json:"split"`
	Removed int64 `json:"removed"`
}

// changes is the query that a run uses for its _changes table.
func (o Other) changes(ours *published.Result) string {
	sql := query.NewScope(o.engine.SQL)
	owners := func(name, lookup, graph, keyList string) query.Relation {
		return stage.OwnersInAnyTables(sql, o.engine.Target, o.ID, name, stage.Mapping{Graph: query.Relation(graph), Lookup: query.Relation(lookup)}, query.Relation(keyList))
	}
	return sql.Statement("ids/changes", struct {
		Earlier, Later, Issued query.Relation
		Clock                  int
	}{Earlier: owners("earlier", o.Lookup, o.Graph, o.KeyList), Later: owners("later", ours.Lookup, ours.Graph, ours.Table(config.KeyList))})
}

// Compare counts the other result's ids by what ours does with them.
func (o Other) Compare(ctx context.Context, ours *published.Result) (counts Counts, err error) {
	counts.Total, err = engine.Value[int64](ctx, o.engine, engine.SQL(o.engine.SQL.Render("count ids of lookup", o.Lookup)))
	if err != nil {
		return counts, err
	}
	type count struct {
		kind string
		ids  int64
	}
	changed, err := published.Ask(ctx, ours, "count changed", o.changes(ours), func(c *count) []any { return []any{&c.kind, &c.ids} })
	counts.Kept = counts.Total
	byKind := map[string]*int64{"rename": &counts.Renamed, "merge": &counts.Merged, "split": &counts.Split, "removed": &counts.Removed}
	for _, c := range changed {
		*byKind[c.kind], counts.Kept = c.ids, counts.Kept-c.ids
	}
	return counts, err
}

// EachChange streams the pairs of ids that differ. A removed id's successor is "".
func (o Other) EachChange(ctx context.Context, ours *published.Result, visit func(previous, next, kind string) error) error {
	return o.engine.Each(ctx, engine.SQL(o.engine.SQL.Render("list changed", o.changes(ours))), func(row engine.Row) error {
		var previous, next, kind string
		if err := row.Scan(&previous, &next, &kind); err != nil {
			return err
		}
		return visit(previous, next, kind)
	})
}
