// Package migrate reads a result that the vendor or another run wrote, to keep its ids or to compare with them.
package migrate

import (
	"context"

	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/diag"
	"github.com/idunify/idunify/internal/engine"
	"github.com/idunify/idunify/internal/layout"
	"github.com/idunify/idunify/internal/sqltype"
)

// Other is an id's tables in another schema. Its key numbers may differ from the config's.
type Other struct {
	ID                     *config.ID
	Lookup, Graph, KeyList string
	engine                 *engine.Engine
}

// Find returns those of the ids that the schema has a lookup table for, which must be one at least.
func Find(ctx context.Context, e *engine.Engine, schema layout.Schema, ids []*config.ID) (found []Other, absent []*config.ID, err error) {
	var names []string
	for _, id := range ids {
		names = append(names, id.Output(config.Lookup), id.Output(config.Graph), id.Output(config.KeyList))
	}
	columns, err := e.Columns(ctx, schema, names)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range ids {
		lookup, idColumn := id.Output(config.Lookup), "canonical_id"
		if columns[lookup] == nil {
			absent = append(absent, id)
			continue
		}
		if _, persistent := sqltype.Find(columns[lookup], "persistent_id"); persistent {
			idColumn = "persistent_id"
		}
		for _, needed := range []struct {
			output  config.Output
			columns []string
		}{
			{config.Lookup, []string{idColumn, "id", "id_key_type"}},
			{config.Graph, []string{"follower_id", "follower_ns", "leader_id", "leader_ns"}},
			{config.KeyList, []string{"key_type", "key_name"}},
		} {
			for _, column := range needed.columns {
				if _, exists := sqltype.Find(columns[id.Output(needed.output)], column); !exists {
					return nil, nil, diag.Errorf("schema %s needs a table %s with a column %s", schema.Name, id.Output(needed.output), column)
				}
			}
		}
		found = append(found, Other{
			ID: id, engine: e, Graph: schema.Table(id.Output(config.Graph)), KeyList: schema.Table(id.Output(config.KeyList)),
			Lookup: e.SQL.Render("other lookup", struct{ Column, Table string }{idColumn, schema.Table(lookup)}),
		})
	}
	if found == nil {
		return nil, nil, diag.Errorf("schema %s has no table %s; name the schema that holds the earlier result", schema.Name, names[0])
	}
	return found, absent, nil
}
