package stage

import (
	"github.com/idunify/idunify/dialect"
	"github.com/idunify/idunify/internal/config"
	"github.com/idunify/idunify/internal/keyexpr"
	"github.com/idunify/idunify/internal/query"
)

// lookupRows is the data of the templates that read a lookup.
type lookupRows struct {
	Graph, Lookup query.Relation
	IDColumn      string
	KeyValue      keyexpr.Stored
	OnlyKeys      []int // nil for all
}

// owners is a subquery of key_value and group_id, with one row for each key value of some keys, or with nil of all.
// A claimed value's id is its owner's.
func owners(b *Builder, ids IDs, mapping Mapping, onlyKeys []int) query.Relation {
	id := ids.ID
	if ids.Extent == NoGroups {
		return publishedOwners(b, id, id.Name)
	}
	data := lookupRows{Graph: mapping.Graph, Lookup: mapping.Lookup, IDColumn: id.Kind(), KeyValue: keyexpr.Renumbered("id_key_type", "id", id, id)}
	if onlyKeys != nil && len(onlyKeys) < len(id.Keys) {
		data.OnlyKeys, data.KeyValue = onlyKeys, data.KeyValue.Only(onlyKeys)
	}
	if id.DoNotMerge {
		data.Lookup = b.define(id.Name+"_owned", "A claimed value is in several groups, and the one with the smallest leader owns it.", "owned rows of lookup", data)
	}
	return b.define(id.Name+"_of_values", "", "owners", data)
}

// publishedOwners is like owners, for an id's published tables, which another config may have made.
func publishedOwners(b *Builder, id *config.ID, name string) query.Relation {
	return OwnersInAnyTables(b.sql, b.Target, id, name, PublishedIDs(b, id).Whole, b.published(id.Output(config.KeyList)))
}

// OwnersInAnyTables is a subquery of key_value and group_id, with one row for each key value. The tables may have other keys
// than the id, be of the other kind of id, or have a do_not_merge_key. The name starts those of the subqueries.
func OwnersInAnyTables(sql *query.Scope, target dialect.Target, id *config.ID, name string, tables Mapping, keyList query.Relation) query.Relation {
	return sql.Define(name+"_of_values", "", sql.Render("owners by key name", struct {
		Lookup, KeyList query.Relation
		KeyValue        keyexpr.Stored
	}{ownedRows(sql, name, tables), keyList, keyexpr.ByKeyName(target, id)}))
}

// ownedRows is a subquery of group_id, id and id_key_type, with one row for each key value of any lookup.
func ownedRows(sql *query.Scope, name string, tables Mapping) query.Relation {
	type withShared struct{ Lookup, Shared query.Relation }
	lookup := sql.Define(name+"_lookup_rows", "", sql.Render("lookup of either kind", tables.Lookup))
	shared := sql.Define(name+"_shared", "Under a do_not_merge_key a value may be in several groups. Only its owner's counts.",
		sql.Render("shared values", tables.Graph))
	owned := sql.Define(name+"_shared_ids", "", sql.Render("ids of shared values", withShared{lookup, shared}))
	return sql.Define(name+"_owned", "", sql.Render("lookup without other claims", withShared{lookup, owned}))
}
